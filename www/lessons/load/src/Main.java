public class Main {
    public static void main(String[] args) throws Exception {
        ClassLoader app = Main.class.getClassLoader();
        Class<?> type = app.loadClass("Violin");

        System.out.println("loaded " + type.getName());
        System.out.println("its superclass is " + type.getSuperclass().getName());
    }
}

interface Playable {}

class Instrument {}

class Bow {}

class Violin extends Instrument implements Playable {
    static { System.out.println("Violin is initialized"); }

    Bow bow;
}
