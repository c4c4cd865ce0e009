// -ea and -da by package and class, and a loader's own settings on top of them.
public class Main {
    static boolean enabled(ByteLoader loader, String name) {
        return loader.define(name, new Asm(52, Asm.CLASS, name.replace('.', '/'), Asm.OBJECT).bytes()).desiredAssertionStatus();
    }

    static void show(String label, ByteLoader loader) {
        System.out.print(label);
        for (String name : "Plain off.A on.A on.deep.A on.quiet.A on.quiet.Loud only.A".split(" ")) {
            System.out.print(" " + name + "=" + enabled(loader, name));
        }
        System.out.println();
    }

    public static void main(String[] args) {
        Try.full("own", () -> { assert args == null : "checked"; return "unchecked"; });
        System.out.println("JDK: " + String.class.desiredAssertionStatus());
        show("options", new ByteLoader());

        ByteLoader changed = new ByteLoader();
        changed.setPackageAssertionStatus("off", true);
        changed.setClassAssertionStatus("on.A", false);
        show("changed", changed);

        ByteLoader cleared = new ByteLoader();
        cleared.clearAssertionStatus();
        show("cleared", cleared);
        ByteLoader everything = new ByteLoader();
        everything.setDefaultAssertionStatus(true);
        show("default", everything);
    }
}
