import java.lang.reflect.*;
import java.security.*;
import java.util.*;
import java.util.function.*;

/** The stack queries and the constant pool access that only Java 8 offers to programs. */
@SuppressWarnings("deprecation")
public class Main extends SecurityManager {
    static final long WIDE = 1234567890123L;

    public static class Guest implements Function<Supplier<String>, String> {
        @Override public String apply(Supplier<String> query) { return query.get(); }
    }

    class Query implements Supplier<String> {
        @Override public String get() { return describe(); }
    }

    @Override public void checkPermission(Permission permission) { throw new SecurityException("refused"); }

    String describe() {
        return Arrays.toString(getClassContext()) + " " + classDepth("Main$Guest") + " " + classDepth("Gone") + " " + classLoaderDepth()
            + " " + currentLoadedClass() + " " + inClassLoader();
    }

    static Object call(Object target, String name, int index) throws Exception {
        return target.getClass().getMethod(name, int.class).invoke(target, index);
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        Query query = new Main().new Query();
        Function<Supplier<String>, String> guest = (Function<Supplier<String>, String>) new ByteLoader().copy("Main$Guest").make("Main$Guest");
        System.out.println(query.get());
        System.out.println(guest.apply(query));
        System.out.println(Function.class.getMethod("apply", Object.class).invoke(guest, query));
        System.out.println(guest.apply(() -> AccessController.doPrivileged((PrivilegedAction<String>) query::get)).replaceAll("\\$\\d+/\\d+", ""));

        Class<?> reflection = Class.forName("sun.reflect.Reflection");
        for (int depth = 0; depth < 3; depth++) System.out.println(reflection.getMethod("getCallerClass", int.class).invoke(null, depth));
        Try.text("not caller sensitive", () -> reflection.getMethod("getCallerClass").invoke(null));

        Method getPool = Class.class.getDeclaredMethod("getConstantPool");
        getPool.setAccessible(true);
        Object pool = getPool.invoke(Guest.class);
        for (int i = 0; i < 12; i++) {
            int index = i;
            StringJoiner line = new StringJoiner(" ", i + ": ", "");
            for (String name : "getUTF8At getClassAt getMethodAt getMemberRefInfoAt getLongAt".split(" ")) {
                line.add(Try.outcome(() -> Arrays.deepToString(new Object[] {call(pool, name, index)}), true).replaceAll("threw .*: (\\w+).*", "$1"));
            }
            System.out.println(line);
        }
    }
}
