public class Greeter {
    static String greeting = "Hello";

    public static void main(String[] args) {
        System.out.println(greeting + ", " + args[0]);
    }
}
