// Methods whose blocks jump among each other at random, so that their loops have several entries.
import java.util.Random;
import java.util.function.IntBinaryOperator;

public class Main {
    /** Each block changes local 1, and counts local 2 down to end the method. */
    static String tangle(Random random, int blocks) {
        StringBuilder code = new StringBuilder();
        for (int block = 0; block < blocks; block++) {
            String step = "iload_1; bipush " + (3 + 2 * block) + "; imul; iload_2; iadd; istore_1; iinc 2 -1; iload_2; iflt end;";
            String test = "iload_1; bipush " + (2 + random.nextInt(5)) + "; ishr; iconst_1; iand; ifeq b" + random.nextInt(blocks) + ";";
            code.append("b" + block + ":" + step + test + (random.nextInt(3) == 0 ? "goto b" + random.nextInt(blocks) + ";" : ""));
        }
        return code + "goto b1; end: iload_1; ireturn";
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(5);
        for (int blocks = 3; blocks < 30; blocks++) {
            byte[] bytes = new Asm(49, Asm.CLASS, "Tangle", Asm.OBJECT, "java/util/function/IntBinaryOperator").constructor()
                .method(Asm.PUBLIC, "applyAsInt(II)I", 2, 3, tangle(random, blocks)).bytes();
            IntBinaryOperator method = (IntBinaryOperator) new ByteLoader().put("Tangle", bytes).make("Tangle");
            int hash = 0;
            for (int call = 0; call < 5000; call++) hash = method.applyAsInt(hash + call, call % 20);
            System.out.println(blocks + ": " + method.applyAsInt(hash, 50_000));
        }
    }
}
