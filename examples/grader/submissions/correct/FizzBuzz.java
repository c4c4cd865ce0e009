public class FizzBuzz {
    public static String of(int n) {
        String words = (n % 3 == 0 ? "Fizz" : "") + (n % 5 == 0 ? "Buzz" : "");
        return words.isEmpty() ? String.valueOf(n) : words;
    }
}
