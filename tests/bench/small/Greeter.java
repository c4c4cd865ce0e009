import java.util.Scanner;
import java.util.function.Function;

/** A beginner's program, with {@code Scanner}, {@code printf} and a lambda. */
public class Greeter {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        String name = input.nextLine();
        int age = input.nextInt();
        Function<Integer, Double> inDogYears = years -> years / 7.0;
        System.out.printf("%s is %d, or %.1f in dog years%n", name, age, inDogYears.apply(age));
    }
}
