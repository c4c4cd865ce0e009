import org.junit.runner.*;
import org.junit.runner.notification.*;

/** Runs the tests under JUnit, and reports each without the times that JUnit's own listener prints. */
public class Main {
    public static void main(String[] names) throws Exception {
        JUnitCore junit = new JUnitCore();
        junit.addListener(new RunListener() {
            @Override public void testStarted(Description test) { System.out.println(test); }
            @Override public void testFailure(Failure failure) { System.out.println("FAILED " + failure.getException()); }
        });
        Result result = junit.run(Class.forName(names[0]));
        System.exit(result.wasSuccessful() ? 0 : 1);
    }
}
