public class ManyLines {
    public static void main(String[] args) {
        for (int line = 0; line < 100_000; line++) {
            System.out.println("line " + line);
        }
    }
}
