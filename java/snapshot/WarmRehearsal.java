import java.util.Arrays;
import java.util.Scanner;
import java.util.stream.Collectors;

/** As {@link Rehearsal}, for a warm snapshot. */
public final class WarmRehearsal {
    private WarmRehearsal() { }

    public static void main(String[] args) {
        Rehearsal.main(args);
        System.out.println(Everyday.formatting());

        Scanner input = new Scanner(System.in);
        String line = input.nextLine();
        System.out.printf("%d %.1f %s %s%n", input.nextInt(), input.nextDouble(), input.next(), input.hasNext());
        input.close();

        System.out.println(Arrays.stream(line.split("\\s+")).filter(word -> !word.isEmpty()).map(String::length).collect(Collectors.toList()));
    }
}
