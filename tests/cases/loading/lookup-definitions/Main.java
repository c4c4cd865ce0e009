// Lookup.defineClass and hidden classes: names, nests, class data and the errors of each.
import java.lang.constant.ConstantDescs;
import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.ref.WeakReference;

public class Main {
    private static int secret = 7;

    static byte[] peeking(String name) {
        return new Asm(61, Asm.CLASS, name, Asm.OBJECT).method(9, "peek()I", 1, 0, "getstatic Main secret I; ireturn").bytes();
    }

    static Object peek(Class<?> peeker) throws Exception { return peeker.getMethod("peek").invoke(null); }

    static Class<?> hidden(byte[] bytes, ClassOption... options) throws Exception {
        return MethodHandles.lookup().defineHiddenClass(bytes, true, options).lookupClass();
    }

    public static void main(String[] args) throws Exception {
        Lookup lookup = MethodHandles.lookup();
        Try.full("plain", () -> lookup.defineClass(peeking("Plain")) == Class.forName("Plain"));
        Try.full("plain, twice", () -> lookup.defineClass(peeking("Plain")));
        Try.full("plain is no nestmate", () -> peek(Class.forName("Plain")));
        Try.full("other package", () -> lookup.defineClass(peeking("p/Plain")));
        Try.full("nestmate", () -> peek(hidden(peeking("Mate"), ClassOption.NESTMATE)));
        Try.full("no nestmate", () -> peek(hidden(peeking("Mate"))));
        Try.full("named as a loaded class", () -> hidden(peeking("Main")).getName());
        Try.full("array", () -> hidden(peeking("Mate")).arrayType().getName());
        Try.full("by name", () -> Class.forName(hidden(peeking("Mate")).getName()));
        Try.full("its own superclass", () -> hidden(new Asm(61, Asm.CLASS, "Self", "Self").bytes()));
        Try.kind("final superclass", () -> hidden(new Asm(61, Asm.CLASS, "Heir", "java/lang/String").bytes()));
        Try.full("unverifiable", () -> {
            try {
                return lookup.defineHiddenClass(new Asm(61, Asm.CLASS, "Bad", Asm.OBJECT).method(9, "f()V", 0, 0, "pop").bytes(), false);
            } catch (VerifyError e) {
                return "refused at once";
            }
        });
        Try.full("class data", () -> MethodHandles.classData(
            lookup.defineHiddenClassWithClassData(peeking("Mate"), "given", false), ConstantDescs.DEFAULT_NAME, String.class));
        Try.full("domain", () -> hidden(peeking("Mate")).getProtectionDomain() == Main.class.getProtectionDomain());

        WeakReference<?> weak = new WeakReference<>(hidden(peeking("Mate"), ClassOption.NESTMATE));
        WeakReference<?> strong = new WeakReference<>(hidden(peeking("Mate"), ClassOption.STRONG));
        System.gc();
        System.out.println("alive: weak " + (weak.get() != null) + ", strong " + (strong.get() != null));
    }
}
