public class FizzBuzz {
    public static String of(int n) {
        while (true) {}
    }
}
