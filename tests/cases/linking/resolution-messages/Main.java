// What HotSpot says when a reference cannot be resolved, or does not suit its instruction, the first and second time.
public class Main {
    static final int P = Asm.PUBLIC, S = Asm.STATIC;

    static ByteLoader library() {
        ByteLoader loader = new ByteLoader();
        loader.put("p.Lib", new Asm(52, Asm.CLASS, "p/Lib", Asm.OBJECT).constructor()
            .field(P | S, "shared", "I").field(P, "own", "I").field(Asm.PRIVATE | S, "secret", "I")
            .field(Asm.PROTECTED | S, "kin", "[Ljava/lang/String;").field(S, "near", "I")
            .field(P | S | Asm.FINAL, "fixed", "I").field(P | Asm.FINAL, "set", "I")
            .says(P | S, "make", "made").says(P, "ask", "asked").says(Asm.PRIVATE | S, "hide", "hidden")
            .says(Asm.PROTECTED | S, "guard", "guarded").says(S, "local", "local").bytes());
        loader.put("p.Shy", new Asm(52, 0x20, "p/Shy", Asm.OBJECT).constructor().bytes());
        loader.put("p.Plan", new Asm(52, Asm.CLASS | Asm.ABSTRACT, "p/Plan", Asm.OBJECT).constructor()
            .method(P | Asm.ABSTRACT, "act()V", 0, 0, null).method(Asm.ABSTRACT, "inner()V", 0, 0, null).bytes());
        loader.put("p.Half", new Asm(52, Asm.CLASS, "p/Half", "p/Plan", "p/Face").constructor().bytes());
        loader.put("p.Face", new Asm(52, Asm.INTERFACE, "p/Face", Asm.OBJECT)
            .method(P | Asm.ABSTRACT, "smile()V", 0, 0, null).says(P | S, "tool", "tool").says(P, "given", "given")
            .says(Asm.PRIVATE, "mine", "mine").bytes());
        loader.put("p.Other", new Asm(52, Asm.INTERFACE, "p/Other", Asm.OBJECT).says(P, "given", "other").bytes());
        loader.put("p.Both", new Asm(52, Asm.CLASS, "p/Both", Asm.OBJECT, "p/Face", "p/Other").constructor().bytes());
        loader.put("p.Coy", new Asm(52, Asm.CLASS, "p/Coy", Asm.OBJECT, "p/Face").constructor()
            .method(0, "smile()V", 0, 1, "return").bytes());
        return loader;
    }

    static void run(String code) {
        ByteLoader loader = library();
        loader.put("User", new Asm(52, Asm.CLASS, "User", Asm.OBJECT)
            .method(P | S, "run()Ljava/lang/Object;", 4, 0, code + "; ldc ran; areturn").bytes());
        System.out.println(code);
        Try.full("  first", () -> loader.call("User", "run"));
        Try.full("  again", () -> loader.call("User", "run"));
    }

    static String make(String name) { return "new " + name + "; dup; invokespecial " + name + " <init> ()V; "; }

    public static void main(String[] args) {
        String text = " ()Ljava/lang/String,";
        for (String code : new String[] {
            "new p/Gone", "iconst_1; anewarray p/Gone", "ldc x; checkcast [[Lp/Gone,", "new p/Shy",
            "ldc x; instanceof [Lp/Shy,", "new p/Plan", "new p/Face",
            "getstatic p/Lib none I", "getstatic p/Lib shared [Ljava/lang/String,", "getstatic p/Lib own I",
            "aconst_null; getfield p/Lib shared I", "getstatic p/Lib secret I",
            "getstatic p/Lib kin [Ljava/lang/String,", "getstatic p/Lib near I", "iconst_1; putstatic p/Lib fixed I",
            "aconst_null; iconst_1; putfield p/Lib set I",
            "iconst_1; aconst_null; invokestatic p/Lib none (I[Ljava/lang/String,)J", "invokestatic p/Lib ask" + text,
            "aconst_null; invokevirtual p/Lib make" + text, "invokestatic p/Lib hide" + text,
            "invokestatic p/Lib guard" + text, "invokestatic p/Lib local" + text,
            "aconst_null; invokevirtual p/Plan inner ()V", "new p/Lib; iconst_1; invokespecial p/Lib <init> (I)V",
            "new p/Half; iconst_1; invokespecial p/Half <init> (I)V",
            "aconst_null; invokevirtual p/Face smile ()V", "aconst_null; invokeinterface p/Lib ask" + text + " 1",
            "invokestatic p/Face tool" + text, "invokestatic p/Lib make" + text + " itf",
            "invokestatic p/Half tool" + text, "aconst_null; invokeinterface p/Face tool" + text + " 1",
            "aconst_null; invokeinterface p/Face mine" + text + " 1",
            "aconst_null; invokeinterface p/Face clone ()Ljava/lang/Object, 1",
            "ldc x; invokeinterface p/Face smile ()V 1", "ldc x; invokeinterface p/Face hashCode ()I 1",
            make("p/Half") + "invokevirtual p/Plan act ()V",
            make("p/Half") + "invokeinterface p/Face smile ()V 1", make("p/Half") + "invokevirtual p/Half smile ()V",
            make("p/Both") + "invokeinterface p/Face given" + text + " 1",
            make("p/Both") + "invokevirtual p/Both given" + text, make("p/Coy") + "invokeinterface p/Face smile ()V 1",
        }) run(code);
    }
}
