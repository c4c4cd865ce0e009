// Reads: meta-index
/** The least that any run does. */
public class Hello {
    public static void main(String[] args) {
        System.out.println("Hello");
        System.out.println(1.5);
        new IllegalStateException().printStackTrace();
    }
}
