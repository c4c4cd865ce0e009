// A method that has the name of an interface's but not its access, and a boolean whose constant is no 0 or 1.
public class Main {
    public interface Greeter { default String greet() { return "default"; } }

    static class Flags { static final boolean SET = true; }

    public static void main(String[] args) throws Exception {
        for (int flags : new int[] {Asm.PUBLIC, Asm.PROTECTED, 0, Asm.PRIVATE, Asm.PUBLIC | Asm.STATIC}) {
            byte[] bytes = new Asm(49, Asm.CLASS, "Odd", Asm.OBJECT, "Main$Greeter").constructor().says(flags, "greet", "own").bytes();
            Try.kind("flags " + flags, () -> ((Greeter) new ByteLoader().put("Odd", bytes).make("Odd")).greet());
        }

        String file = new String(ByteLoader.bytes("Main$Flags"), "ISO-8859-1");
        for (char value = 2; value <= 3; value++) {
            byte[] bytes = file.replace("\3\0\0\0\1", "\3\0\0\0" + value).getBytes("ISO-8859-1");
            java.lang.reflect.Field field = new ByteLoader().put("Main$Flags", bytes).init("Main$Flags").getDeclaredField("SET");
            field.setAccessible(true);
            System.out.println((int) value + " is " + field.get(null));
        }
    }
}
