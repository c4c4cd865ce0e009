// What HotSpot says when a class cannot be derived (JVMS 5.3.5), and which check comes first.
public class Main {
    static ByteLoader library() {
        return new ByteLoader()
            .put("p.Last", new Asm(52, Asm.CLASS | Asm.FINAL, "p/Last", Asm.OBJECT).bytes())
            .put("p.Shy", new Asm(52, 0x20, "p/Shy", Asm.OBJECT).bytes())
            .put("p.ShyLast", new Asm(52, 0x20 | Asm.FINAL, "p/ShyLast", Asm.OBJECT).bytes())
            .put("p.ShyPlan", new Asm(52, 0x20 | Asm.ABSTRACT, "p/ShyPlan", Asm.OBJECT).bytes())
            .put("p.ShyFace", new Asm(52, 0x600, "p/ShyFace", Asm.OBJECT).bytes())
            .put("p.Face", new Asm(52, Asm.INTERFACE, "p/Face", Asm.OBJECT).bytes())
            .put("p.Firm", new Asm(52, Asm.CLASS, "p/Firm", Asm.OBJECT).says(Asm.PUBLIC | Asm.FINAL, "word", "firm").bytes())
            .put("p.Loop", new Asm(52, Asm.CLASS, "p/Loop", "q/Sub").bytes())
            .put("p.Ring", new Asm(52, Asm.INTERFACE, "p/Ring", Asm.OBJECT, "p/Ring").bytes())
            .put("p.Orphan", new Asm(52, Asm.CLASS, "p/Orphan", "p/Gone").bytes())
            .put("p.Misplaced", new Asm(52, Asm.CLASS, "r/Misplaced", Asm.OBJECT).bytes());
    }

    static void derive(String parent, String... interfaces) {
        byte[] bytes = new Asm(52, Asm.CLASS, "q/Sub", parent, interfaces).says(Asm.PUBLIC, "word", "sub").bytes();
        ByteLoader loader = library().put("q.Sub", bytes);
        String label = parent + " " + String.join(" ", interfaces);
        Try.full(label, () -> loader.loadClass("q.Sub"));
        Try.full("  again", () -> Class.forName("q.Sub", false, loader));
    }

    public static void main(String[] args) {
        for (String parent : "Last Shy ShyLast ShyPlan Face Firm Loop Orphan Gone Misplaced".split(" ")) derive("p/" + parent);
        for (String face : "Firm ShyFace Ring Gone".split(" ")) derive(Asm.OBJECT, "p/" + face);
        derive("java/lang/String");
        derive("java/lang/AbstractStringBuilder");
        derive("q/Sub");
        derive("p/GoneParent", "p/GoneFace");
        derive("p/Shy", "p/ShyFace");
        derive("p/Firm", "p/ShyFace");
        derive("p/Last", "p/Firm");
        Try.full("interface that redeclares a final method", () -> new ByteLoader().define("I",
            new Asm(52, Asm.INTERFACE, "I", Asm.OBJECT).method(Asm.PUBLIC | Asm.ABSTRACT, "notify()V", 0, 0, null).bytes()));
        Try.full("static method named as a final one", () -> new ByteLoader().define("C",
            new Asm(52, Asm.CLASS, "C", Asm.OBJECT).method(Asm.PUBLIC | Asm.STATIC, "notify()V", 0, 0, "return").bytes()));
        Try.full("unnamed class in java.lang", () -> new ByteLoader().define(null,
            new Asm(52, Asm.CLASS, "java/lang/Mine", Asm.OBJECT).bytes()));
    }
}
