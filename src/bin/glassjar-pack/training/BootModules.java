/** Prints the modules that belong to the bootstrap loader. */
public class BootModules {
    public static void main(String[] args) throws ReflectiveOperationException {
        Object names = Class.forName("jdk.internal.module.ModuleLoaderMap").getMethod("bootModules").invoke(null);
        for (Object name : (Iterable<?>) names) System.out.println(name);
    }
}
