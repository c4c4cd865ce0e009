import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** What most small programs do. */
final class Everyday {
    private Everyday() { }

    static void lambdas(int number) {
        Runnable plain = () -> { };
        plain.run();
        IntUnaryOperator capturingInt = value -> value + number;
        Function<Integer, Double> boxing = value -> value / 2.0;
        Supplier<List<String>> constructor = ArrayList::new;
        boxing.apply(capturingInt.applyAsInt(constructor.get().size()));
    }

    static String concatenation(String text, int number, long wide, double real, char letter) {
        return text + number + wide + real + letter + (number > 0) + new Object();
    }

    static String formatting() {
        return String.format("%s %d %5d %-8s %.2f %c %b %x %,d %03d%n", "a", 1, 2L, "b", 0.5, 'c', true, 255, 1000, 7);
    }

    static String text(String line) {
        StringBuilder builder = new StringBuilder(line.trim().toUpperCase().toLowerCase());
        for (String word : line.split(" ")) {
            builder.append(word.charAt(0)).append(word.substring(1)).append(word.length()).append(word.isEmpty());
            builder.append(word.indexOf('a') + word.indexOf("a") + word.compareTo(line) + word.toCharArray().length);
            builder.append(word.contains("a") || word.startsWith("b") || word.endsWith("c") || word.equalsIgnoreCase("d"));
        }
        builder.append(Integer.parseInt("12") + Long.parseLong("34") + Math.max(Math.abs(Math.sqrt(2)), 1.5f));
        return builder.append('\u4e2d').append(Character.isDigit('1')).toString().replace('a', 'b');
    }

    static String collections() {
        List<Integer> list = new ArrayList<>(Arrays.asList(3, 1, 2));
        list.add(list.remove(0) + list.get(0));
        Map<String, Integer> map = new HashMap<>();
        for (int value : list) {
            map.put(String.valueOf(value), map.getOrDefault("1", list.size()));
        }
        for (Map.Entry<String, Integer> entry : map.entrySet()) {
            list.set(0, map.containsKey(entry.getKey()) && list.contains(0) ? 0 : entry.getValue());
        }
        return list.toString().concat(map.toString()).concat(Arrays.toString(new int[] {1, 2}));
    }
}
