// A handle to a caller-sensitive method acts for the class that looked it up.
import java.lang.invoke.*;
import java.lang.reflect.Constructor;
import java.util.function.Function;

public class Main {
    private static class Secret { private Secret() { } }

    interface Finder { Class<?> find(String name) throws Exception; }

    public static void main(String[] args) {
        Finder finder = Class::forName;
        Try.text("method reference", () -> finder.find("Main$Secret"));
        Try.text("handle", () -> MethodHandles.lookup().findStatic(Class.class, "forName", MethodType.methodType(Class.class, String.class)).invoke("Main"));
        Function<Constructor<?>, Class<?>> owner = Constructor::getDeclaringClass;
        Function<Class<?>, ClassLoader> loader = Class::getClassLoader;
        Try.text("loader", () -> loader.apply(owner.apply(Secret.class.getDeclaredConstructor())) == ClassLoader.getSystemClassLoader());
    }
}
