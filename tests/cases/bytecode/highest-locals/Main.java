// A method may use the last of its 65,535 locals and still have an operand stack.
import java.util.function.IntUnaryOperator;

public class Main {
    public static void main(String[] args) throws Exception {
        byte[] bytes = new Asm(49, Asm.CLASS, "High", Asm.OBJECT, "java/util/function/IntUnaryOperator").constructor()
            .method(Asm.PUBLIC, "applyAsInt(I)I", 4, 65535, "iload_1; wide istore 65534; wide iinc 65534 5; iload_1; i2l; wide lstore 40000;"
                + "wide lload 40000; l2i; wide iload 65534; imul; ireturn").bytes();
        IntUnaryOperator high = (IntUnaryOperator) new ByteLoader().put("High", bytes).make("High");
        System.out.println(high.applyAsInt(7));
    }
}
