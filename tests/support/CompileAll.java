import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Runs javac several times in one process. Each argument is a whole command line, with a line feed between words. */
public class CompileAll {
    public static void main(String[] commands) {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        int status = 0;
        for (String command : commands) status |= javac.run(null, null, null, command.split("\n"));
        System.exit(status);
    }
}
