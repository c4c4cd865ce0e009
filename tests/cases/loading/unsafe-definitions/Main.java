// Java 8's Unsafe.defineClass and anonymous classes, which frameworks use to get around loaders.
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.security.ProtectionDomain;
import java.util.*;

public class Main {
    private static int secret = 7;
    static Object unsafe;

    static Class<?> define(String name, byte[] bytes, ClassLoader loader) throws Exception {
        Method define = unsafe.getClass().getMethod("defineClass", String.class, byte[].class, int.class, int.class, ClassLoader.class, ProtectionDomain.class);
        return (Class<?>) define.invoke(unsafe, name, bytes, 0, bytes.length, loader, null);
    }

    static Class<?> anonymous(byte[] bytes, Object[] patches) throws Exception {
        return (Class<?>) unsafe.getClass().getMethod("defineAnonymousClass", Class.class, byte[].class, Object[].class)
            .invoke(unsafe, Main.class, bytes, patches);
    }

    static byte[] empty(String name) { return new Asm(52, Asm.CLASS, name, Asm.OBJECT).bytes(); }

    public static void main(String[] args) throws Exception {
        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = field.get(null);
        ClassLoader app = Main.class.getClassLoader();

        Try.full("into the app loader", () -> define("p.Planted", empty("p/Planted"), app) == Class.forName("p.Planted"));
        Try.full("with slashes", () -> define("p/Slashed", empty("p/Slashed"), app));
        Try.full("twice", () -> define(null, empty("p/Planted"), app));
        Try.full("into the bootstrap loader", () -> define(null, empty("java/lang/Planted"), null) == Class.forName("java.lang.Planted"));
        Try.full("there twice", () -> define(null, empty("java/lang/Planted"), null));
        Try.full("java.* elsewhere", () -> define(null, empty("java/util/Planted"), app));

        byte[] peeker = new Asm(52, Asm.CLASS, "Peeker", Asm.OBJECT).method(9, "get()I", 1, 0, "getstatic Main secret I; ireturn").bytes();
        Try.full("name", () -> anonymous(peeker, null).getName());
        Try.full("the host's private field", () -> anonymous(peeker, null).getMethod("get").invoke(null));
        Try.full("loader", () -> anonymous(peeker, null).getClassLoader() == app);
        Try.kind("by name", () -> Class.forName(anonymous(peeker, null).getName()));

        byte[] constant = new Asm(52, Asm.CLASS, "Constant", Asm.OBJECT).method(9, "get()Ljava/lang/Object;", 1, 0, "ldc x; areturn").bytes();
        Object[] patches = new Object[9];
        patches[8] = Arrays.asList(1, 2);
        Try.full("patched string", () -> anonymous(constant, patches).getMethod("get").invoke(null));

        WeakReference<?> weak = new WeakReference<>(anonymous(peeker, null));
        System.gc();
        System.out.println("unloaded before its loader: " + (weak.get() == null));
    }
}
