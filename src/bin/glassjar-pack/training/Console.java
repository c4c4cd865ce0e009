import java.io.*;
import java.util.*;
import java.util.function.*;

/** A beginner's program: reads input, formats numbers, joins strings, uses a lambda and the commonest collections. */
public class Console {
    enum Size { SMALL, LARGE }

    public static void main(String[] args) throws IOException {
        Scanner scanner = new Scanner(new ByteArrayInputStream("3 1.5 word\nrest of line\n".getBytes("UTF-8")));
        int count = scanner.nextInt();
        double price = scanner.nextDouble();
        String word = scanner.next();
        while (scanner.hasNextLine()) word += scanner.nextLine().trim().toUpperCase() + count + ' ' + price + 2L;
        System.out.printf("%5d %.2f %-8s %x %c %b %,d%n", count, price, word, count, 'c', true, 1000000L);
        new BufferedReader(new InputStreamReader(new ByteArrayInputStream(new byte[1]))).readLine();
        new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)), true).println(new StringTokenizer(word).nextToken());

        List<String> words = new ArrayList<>(Arrays.asList(word.split("\\s+")));
        Function<String, Integer> length = String::length;
        Supplier<Integer> total = () -> count + words.size();
        BiFunction<Integer, Integer, Integer> sum = (a, b) -> a + b;
        Predicate<String> empty = text -> text.isEmpty();
        words.removeIf(empty);
        words.sort(Comparator.comparing(length));
        words.forEach(System.out::println);
        Collections.sort(words);
        Map<String, Integer> counts = new HashMap<>();
        for (String each : words) counts.merge(each.replaceAll("[a-c]+", ""), total.get(), sum);
        for (Object container : new Object[] {
            counts, counts.keySet(), counts.values(), new TreeMap<>(counts), new LinkedHashMap<>(counts),
            new HashSet<>(words), new LinkedList<>(words), new ArrayDeque<>(words), String.join(",", words)
        }) System.out.println(container);
        int[] numbers = {new Random().nextInt(9), (int) Math.round(Math.random() + Math.sqrt(Double.parseDouble("2.5")))};
        Arrays.sort(numbers);
        System.out.println(Arrays.toString(numbers) + Size.valueOf("SMALL") + Optional.of(1.5f));
        try {
            System.out.println(Integer.parseInt(word));
        } catch (NumberFormatException | InputMismatchException | IndexOutOfBoundsException | UnsupportedOperationException e) {
            e.printStackTrace();
        }
        System.exit(0);
    }
}
