public class FizzBuzz {
    public static String of(int n) {
        return n % 3 == 0 ? "Fizz" : n % 5 == 0 ? "Buzz" : String.valueOf(n);
    }
}
