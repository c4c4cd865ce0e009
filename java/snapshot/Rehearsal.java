/** A plain snapshot holds the classes that this program loads and the methods that it runs. The rest is fetched. */
public final class Rehearsal {
    private Rehearsal() { }

    public static void main(String[] args) {
        Everyday.lambdas(3);
        Everyday.concatenation("text", 3, 4L, 0.5, 'c');
        System.out.println(Everyday.text("a few words"));
        System.out.println(Everyday.collections());
        System.out.println(Rehearsal.class.getClassLoader());
        System.out.println(new Object().getClass().getName());
        System.out.print("text");
        System.out.print(1);
        System.out.println();
        System.out.println(1);
        System.out.println(2L);
        System.out.println(0.25);
        System.out.println('c');
        System.out.println(true);
        try {
            Class.forName("Missing");
        } catch (ClassNotFoundException expected) {
            new IllegalStateException(expected.getMessage(), expected).printStackTrace();
        }
    }
}
