// The VM's side of loaders that misbehave, and what it records about those that delegate.
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;

public class Main {
    public static class Leaf {}
    public static class User { public static Object run() { return new Leaf(); } }

    interface Answer { Class<?> to(String name) throws ClassNotFoundException; }

    static class Odd extends ClassLoader {
        final Answer answer;
        int asked;

        Odd(Answer answer) { super(Main.class.getClassLoader()); this.answer = answer; }

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (name.equals("Main$User")) {
                byte[] bytes = ByteLoader.bytes(name);
                return defineClass(name, bytes, 0, bytes.length);
            }
            if (!name.equals("Main$Leaf")) return super.loadClass(name);
            asked++;
            return answer.to(name);
        }

        boolean knows(String name) { return findLoadedClass(name) != null; }
        Class<?> define(byte[] bytes, int offset, int length) { return defineClass(null, bytes, offset, length); }
        Class<?> define(ByteBuffer buffer) { return defineClass("Main$Leaf", buffer, (ProtectionDomain) null); }
    }

    static void check(String label, Answer answer) throws Exception {
        System.out.println(label);
        Odd loader = new Odd(answer);
        java.lang.reflect.Method run = Class.forName("Main$User", true, loader).getMethod("run");
        for (int i = 0; i < 2; i++) Try.full("  new", () -> run.invoke(null).getClass());
        Try.full("  forName", () -> Class.forName("Main$Leaf", false, loader));
        Try.full("  forName of an array", () -> Class.forName("[[LMain$Leaf;", false, loader));
        System.out.println("  asked " + loader.asked + " times, recorded " + loader.knows("Main$Leaf") + ", array "
            + loader.knows("[[LMain$Leaf;"));
    }

    public static void main(String[] args) throws Exception {
        check("delegates", name -> Leaf.class);
        check("returns null", name -> null);
        check("returns another class", name -> String.class);
        check("does not find it", name -> { throw new ClassNotFoundException("no " + name, new Exception("why")); });
        check("throws a runtime exception", name -> { throw new IllegalStateException("broken"); });
        check("throws a linkage error", name -> { throw new VerifyError("mine"); });
        check("throws another error", name -> { throw new AssertionError("mine"); });

        Odd plain = new Odd(name -> Leaf.class);
        plain.loadClass("Main$Leaf");
        System.out.println("recorded after a call from Java: " + plain.knows("Main$Leaf"));

        byte[] bytes = ByteLoader.bytes("Main$Leaf"), padded = new byte[bytes.length + 9];
        System.arraycopy(bytes, 0, padded, 4, bytes.length);
        Try.full("from a slice", () -> new Odd(null).define(padded, 4, bytes.length));
        Try.kind("past the end", () -> new Odd(null).define(padded, 10, bytes.length));
        Try.kind("negative offset", () -> new Odd(null).define(padded, -1, 5));
        Try.kind("negative length", () -> new Odd(null).define(padded, 0, -1));
        Try.kind("null bytes", () -> new Odd(null).define(null, 0, 0));
        Try.full("no bytes", () -> new Odd(null).define(padded, 0, 0));
        for (ByteBuffer buffer : new ByteBuffer[] {ByteBuffer.allocate(padded.length), ByteBuffer.allocateDirect(padded.length)}) {
            buffer.put(padded).position(4).limit(4 + bytes.length);
            Try.full("from a buffer, direct " + buffer.isDirect(), () -> new Odd(null).define(buffer) + " at " + buffer.position());
        }
        for (String name : new String[] {"", ".", "a..b", "java/lang/String", "[", "[V", "[L;", "[Ljava.lang.String", "int",
            "[Ljava/lang/String;", "Ljava.lang.String;", "[[I", "[II", "java.lang.String;", "main", "a b", "\u4e2d\u6587", "a\0b"}) {
            Try.full("forName " + name.replace('\0', '0'), () -> Class.forName(name));
            Try.full("  from the bootstrap loader", () -> Class.forName(name, false, null));
            Try.full("  loadClass", () -> plain.loadClass(name));
        }
    }
}
