// A method must exit the monitors that it enters, and no others (JVMS 2.11.10).
import java.util.function.Consumer;

public class Main {
    static final int SYNCHRONIZED = 0x20;

    @SuppressWarnings("unchecked")
    static void attempt(String name, int flags, boolean isHeld, String code) throws Exception {
        byte[] bytes = new Asm(49, Asm.CLASS, "Locker", Asm.OBJECT, "java/util/function/Consumer").constructor()
            .method(Asm.PUBLIC | flags, "accept(Ljava/lang/Object;)V", 2, 3, code).bytes();
        Consumer<Object> locker = (Consumer<Object>) new ByteLoader().put("Locker", bytes).make("Locker");
        Object lock = new Object();
        String outcome = "returned";
        synchronized (isHeld ? lock : new Object()) {
            try {
                locker.accept(lock);
            } catch (RuntimeException e) {
                outcome = e.getClass().getSimpleName() + " in " + e.getStackTrace()[0].getMethodName();
            }
            System.out.println(name + ": " + outcome + ", " + Thread.holdsLock(lock) + " " + Thread.holdsLock(locker));
        }
    }

    public static void main(String[] args) throws Exception {
        String enter = "aload_1; monitorenter;", exit = "aload_1; monitorexit;";
        String thrice = "iconst_3; istore_2; %1$s: %2$s iinc 2 -1; iload_2; ifgt %1$s;";
        for (int flags : new int[] {0, SYNCHRONIZED}) {
            attempt("kept", flags, false, enter + "return");
            attempt("kept again", flags, true, enter + "return");
            attempt("kept in a throw", flags, false, enter + "aconst_null; athrow");
            attempt("the caller's", flags, true, exit + "return");
            attempt("nobody's", flags, false, exit + "return");
            attempt("null", flags, false, "aconst_null; monitorexit; return");
            attempt("crossed", flags, false, enter + "aload_0; monitorenter;" + exit + "aload_0; monitorexit; return");
            attempt("in loops", flags, false, String.format(thrice, "a", enter) + String.format(thrice, "b", exit) + "return");
            attempt("one too many", flags, true, enter + String.format(thrice, "a", exit) + "return");
        }
    }
}
