public class Main {
    public static void main(String[] args) {
        System.out.println(Sky.LAYERS);
        System.out.println(new Star[3].length);
        System.out.println(Comet.class);
        System.out.println(Mars.suns);
    }
}

class Sky {
    static final int LAYERS = 5;
    static { System.out.println("Sky is initialized"); }
}

class Star {
    static { System.out.println("Star is initialized"); }
}

class Comet {
    static { System.out.println("Comet is initialized"); }
}

class Planet {
    static int suns = 1;
    static { System.out.println("Planet is initialized"); }
}

class Mars extends Planet {
    static { System.out.println("Mars is initialized"); }
}
