package glassjar;

import com.sun.tools.javac.api.ClientCodeWrapper;
import com.sun.tools.javac.code.Kinds.KindName;
import com.sun.tools.javac.util.JCDiagnostic;
import com.sun.tools.javac.util.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.JavaFileObject;

/** Collects diagnostics in the shape of {@code RawDiagnostic} in www/api/compiler/javac.ts. */
final class Diagnostics implements DiagnosticListener<JavaFileObject> {
    final List<Object[]> rows = new ArrayList<>();
    /** The JDK module that owns a package which the sources are in, if any does. */
    String ownerOfPackage;
    /** Its formatter gives short type names, as on the command line. */
    Log log;
    private final List<JavaFileObject> sources;

    Diagnostics(List<JavaFileObject> sources) {
        this.sources = sources;
    }

    @Override
    public void report(Diagnostic<? extends JavaFileObject> reported) {
        JCDiagnostic diagnostic = reported instanceof ClientCodeWrapper.DiagnosticSourceUnwrapper wrapper
                ? wrapper.d
                : (JCDiagnostic) reported;
        if (diagnostic.getCode().equals("compiler.err.package.in.other.module")) {
            ownerOfPackage = diagnostic.getArgs()[0].toString();
        }
        rows.add(new Object[] {
            diagnostic.getKind().name(),
            diagnostic.getCode(),
            log == null
                    ? diagnostic.getMessage(Locale.ROOT)
                    : log.getDiagnosticFormatter().formatMessage(diagnostic, Locale.ROOT),
            sources.indexOf(reported.getSource()),
            (int) diagnostic.getStartPosition(),
            (int) diagnostic.getPosition(),
            (int) diagnostic.getEndPosition(),
            unknownName(diagnostic),
        });
    }

    /** What could not be found, if it may be a class: a simple or qualified name, or a package followed by a dot. */
    private static String unknownName(JCDiagnostic diagnostic) {
        Object[] args = diagnostic.getArgs();
        String code = diagnostic.getCode();
        if (code.equals("compiler.err.doesnt.exist") || code.equals("compiler.err.package.not.visible")) {
            // javac takes the `Map` of `Map.Entry` for a package.
            String name = args[0].toString();
            return name.indexOf('.') < 0 && Character.isUpperCase(name.charAt(0)) ? name : name.concat(".");
        }
        if (!code.equals("compiler.err.cant.resolve") && !code.equals("compiler.err.cant.resolve.location")) return null;
        String name = args[1].toString();
        if (args.length > 4 && args[4] instanceof JCDiagnostic location && location.getArgs()[0] == KindName.PACKAGE) {
            return location.getArgs()[1] + "." + name;
        }
        // In `Files.size(path)` javac looks for a variable.
        return args[0] == KindName.CLASS || (args[0] == KindName.VAR && Character.isUpperCase(name.charAt(0))) ? name : null;
    }
}
