/** Runs before Java 25's warm snapshot is taken. On Java 8 it would make {@code sun.misc.Launcher} start too soon. */
final class WarmUp {
    static {
        Everyday.formatting();
    }

    private WarmUp() { }
}
