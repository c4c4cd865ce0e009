public class Main {
    public static void main(String[] args) {
        new House();
        new House();
    }

    static int note(String what) {
        System.out.println(what);
        return 1;
    }
}

class Building {
    static { Main.note("Building: static block"); }
}

class House extends Building {
    static int rooms = Main.note("House: field rooms");
    static { Main.note("House: static block"); }
    static int doors = Main.note("House: field doors");

    House() { Main.note("House: constructor"); }
}
