public class Main {
    public static void main(String[] args) throws Exception {
        ClassLoader app = Main.class.getClassLoader();
        Class<?> type = app.loadClass("Violin");

        System.out.println("loaded " + type.getName());
        Class<?> above = type.getSuperclass();
        System.out.println("its superclass is " + above.getName());
    }
}

interface Playable {}

class Instrument {}

class Bow {}

class Violin extends Instrument implements Playable {
    static { System.out.println("Violin is initialized"); }

    Bow bow;
}
