// Classes that are kept run into -XX:MaxMetaspaceSize. Once they are dropped, any number can follow.
import java.util.*;

public class Main {
    public static void main(String[] args) {
        Asm big = new Asm(52, Asm.CLASS, "Big", Asm.OBJECT);
        for (int i = 0; i < 400; i++) big.says(Asm.PUBLIC, "method" + i, "word" + i);
        byte[] bytes = big.bytes();
        List<Class<?>> kept = new ArrayList<>();
        System.out.println("keeping");
        try {
            while (kept.size() < 100_000) kept.add(new ByteLoader().define("Big", bytes));
        } catch (OutOfMemoryError e) {
            int count = kept.size();
            kept.clear();
            System.gc();
            System.out.println(e);
            for (int i = 0; i < 3 * count; i++) new ByteLoader().define("Big", bytes);
            System.out.println("dropping works, after more than a hundred: " + (count > 100));
        }
    }
}
