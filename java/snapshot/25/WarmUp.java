/** Runs before Java 25's snapshot is taken. */
final class WarmUp {
    static {
        Everyday.lambdas(3);
        Everyday.concatenation("text", 3, 4L, 0.5, 'c');
        Everyday.formatting();
    }
}
