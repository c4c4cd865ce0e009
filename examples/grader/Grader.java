import org.junit.runner.JUnitCore;
import org.junit.runner.Result;

/** Reports through a native method, so neither printing "OK" nor exiting with 0 counts as passing. */
public class Grader {
    private static native void report(int run, int failed);

    public static void main(String[] args) {
        Result result = JUnitCore.runClasses(FizzBuzzTest.class);
        report(result.getRunCount(), result.getFailureCount());
    }
}
