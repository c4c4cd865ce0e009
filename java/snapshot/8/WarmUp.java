/** Runs before Java 8's snapshot is taken. Formatting must wait: it would make {@code sun.misc.Launcher} start. */
final class WarmUp {
    static {
        Everyday.lambdas(3);
    }
}
