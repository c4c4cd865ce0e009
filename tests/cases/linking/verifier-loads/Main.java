// Verification loads the classes that it must compare, and no others, in this order.
import java.util.ArrayList;
import java.util.List;

public class Main {
    static void check(String label, String signature, String code) {
        for (int version : new int[] {49, 50}) {
            byte[] probe = new Asm(version, Asm.CLASS, "Probe", Asm.OBJECT).method(Asm.STATIC, signature, 4, 4, code).bytes();
            List<String> requests = new ArrayList<>();
            ClassLoader loader = new ClassLoader(null) {
                @Override
                protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                    requests.add(name);
                    if (name.startsWith("java.")) return super.loadClass(name, resolve);
                    // "Animal.Cat" extends "Animal"; a name that ends in "able" is an interface.
                    String internal = name.replace('.', '/');
                    String parent = name.contains(".") ? internal.substring(0, internal.lastIndexOf('/')) : Asm.OBJECT;
                    int flags = name.endsWith("able") ? Asm.INTERFACE : Asm.CLASS;
                    byte[] bytes = name.equals("Probe") ? probe : new Asm(52, flags, internal, parent).bytes();
                    return defineClass(name, bytes, 0, bytes.length);
                }
            };
            String outcome = Try.outcome(() -> Class.forName("Probe", true, loader), false);
            System.out.println(label + ", version " + version + ": " + outcome + " " + requests.subList(2, requests.size()));
        }
    }

    public static void main(String[] args) {
        check("same name", "m(LAnimal/Cat;)LAnimal/Cat;", "aload_0; areturn");
        check("to Object", "m(LAnimal/Cat;)Ljava/lang/Object;", "aload_0; areturn");
        check("to a superclass", "m(LAnimal/Cat;)LAnimal;", "aload_0; areturn");
        check("to a stranger", "m(LAnimal/Cat;)LPlant;", "aload_0; areturn");
        check("to an interface", "m(LAnimal/Cat;)LEatable;", "aload_0; areturn");
        check("null", "m()LAnimal;", "aconst_null; areturn");
        check("arrays", "m([[LAnimal/Cat;)[[LAnimal;", "aload_0; areturn");
        check("an array to Serializable", "m([LAnimal;)Ljava/io/Serializable;", "aload_0; areturn");
        check("casts and creation", "m()V", "aconst_null; checkcast Animal; instanceof Plant; anewarray Stone; new Cloud; return");
        check("receiver and arguments", "m(LStone/Flint;LAnimal/Cat;LPlant/Oak;)V",
            "aload_0; aload_1; aload_2; invokevirtual Stone hit (LAnimal,LPlant,)V; return");
        check("field and value", "m(LStone/Flint;LAnimal/Cat;)V", "aload_0; aload_1; putfield Stone owner LAnimal,; return");
        check("a catch type", "m()V", "a: nop; b: return; h: athrow; catch a b h java/io/IOException");
        check("a join of locals", "m(LAnimal/Cat;LAnimal/Dog;I)V", "iload_2; ifeq join; aload_1; astore_0; join: return");
        check("a join on the stack", "m(LAnimal/Cat;LAnimal/Dog;I)LAnimal;", "aload_0; iload_2; ifeq join; pop; aload_1; join: areturn");
    }
}
