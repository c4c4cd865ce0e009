// Rules that javac's output never tests, each under type inference (version 49) and type checking (version 52).
public class Main {
    static final String LIST = "java/util/AbstractList", INIT = " <init> ()V";

    static void check(String label, String parent, int flags, String signature, String code) {
        System.out.println(label);
        for (int version : new int[] {49, 52}) {
            Asm probe = new Asm(version, Asm.CLASS, "Probe", parent).field(0, "own", "I").method(flags, signature, 4, 3, code);
            String outcome = Try.outcome(() -> new ByteLoader().put("Probe", probe.bytes()).init("Probe"), true);
            System.out.println("  " + version + ": " + outcome);
        }
    }

    static void method(String label, String signature, String code) {
        check(label, LIST, Asm.STATIC, signature, code);
    }

    static void constructor(String label, String code) {
        check(label, LIST, 0, "<init>()V", code);
    }

    public static void main(String[] args) {
        method("any object passes for an interface", "m(Ljava/lang/Object;)Ljava/lang/Runnable;", "aload_0; areturn");
        method("an int array as an interface", "m([I)Ljava/lang/Runnable;", "aload_0; areturn");
        method("a string array as an interface", "m([Ljava/lang/String;)Ljava/lang/Runnable;", "aload_0; areturn");
        method("an array as Cloneable", "m([[I)[Ljava/lang/Cloneable;", "aload_0; areturn");
        method("Cloneable as an array", "m(Ljava/lang/Cloneable;)[I", "aload_0; areturn");
        method("bytes as ints", "m([B)[I", "aload_0; areturn");
        method("a missing class is needed", "m(LGone;)Ljava/lang/Number;", "aload_0; areturn");
        method("a missing class is not needed", "m(LGone;)Ljava/lang/Object;", "aload_0; areturn");
        method("half of a long overwritten", "m(J)J", "iconst_0; istore_1; lload_0; lreturn");
        method("a long swapped", "m(J)V", "lload_0; swap; return");
        method("a value from a void method", "m()V", "iconst_0; ireturn");

        method("protected field of another list", "m(L" + LIST + ";)I", "aload_0; getfield " + LIST + " modCount I; ireturn");
        method("protected field of a probe", "m(LProbe;)I", "aload_0; getfield " + LIST + " modCount I; ireturn");
        method("protected field set", "m(L" + LIST + ";)V", "aload_0; iconst_0; putfield " + LIST + " modCount I; return");
        String clone = "aload_0; invokevirtual java/lang/Object clone ()Ljava/lang/Object,; pop; return";
        method("clone of a string", "m(Ljava/lang/String;)V", clone);
        method("clone of an array", "m([I)V", clone);
        method("protected constructor", "m()V", "new " + LIST + "; invokespecial " + LIST + INIT + "; return");
        method("invokespecial of a stranger", "m(LProbe;)V", "aload_0; invokespecial java/lang/Thread run ()V; return");
        method("invokespecial on a stranger", "m(L" + LIST + ";)V", "aload_0; invokespecial " + LIST + " clear ()V; return");

        String callSuper = "aload_0; invokespecial " + LIST + INIT + ";";
        constructor("no super()", "return");
        constructor("super() twice", callSuper + callSuper + "return");
        constructor("the grandparent's constructor", "aload_0; invokespecial java/lang/Object" + INIT + "; return");
        constructor("own field before super()", "aload_0; iconst_1; putfield Probe own I;" + callSuper + "return");
        constructor("inherited field before super()", "aload_0; iconst_1; putfield Probe modCount I;" + callSuper + "return");
        constructor("locking before super()", "aload_0; monitorenter;" + callSuper + "return");
        constructor("surviving a failed super()", "a: " + callSuper + "b: return; h: pop;" + callSuper + "return; catch a b h any");

        method("a recursive subroutine", "m()V", "jsr s; return; s: astore_0; jsr s; ret 0");
        method("a return address used twice", "m()V", "jsr s; ret 0; s: astore_0; ret 0");
        method("a return address loaded", "m()V", "jsr s; return; s: astore_0; aload_0; pop; ret 0");
        method("leaving two subroutines at once", "m()V", "jsr s; return; s: astore_0; jsr t; ret 0; t: astore_1; ret 0");
        method("a subroutine that never returns", "m()V", "top: jsr s; return; s: pop; goto top");
        method("a new object across a subroutine", "m()V",
            "new java/lang/Object; astore_1; jsr s; aload_1; invokespecial java/lang/Object" + INIT + "; return; s: astore_0; ret 0");
        method("a new object in a loop", "m()V", "top: new java/lang/Object; astore_0; goto top");
        method("dead code of the wrong type", "m()V", "return; fadd");
        method("dead code out of bounds", "m()V", "return; iload 9");
        method("a handler at offset zero", "m()V", "a: aconst_null; b: athrow; catch a b a any");
    }
}
