public class Main {
    static { System.out.println("Main is initialized"); }

    public static void main(String[] args) {
        Kettle kettle = new Kettle();
        kettle.switchOn();

        Toaster toaster = null;
    }
}

class Kettle {
    static { System.out.println("Kettle is initialized"); }

    void switchOn() {
        System.out.println("the kettle is on");
    }
}

class Toaster {
    static { System.out.println("Toaster is initialized"); }
}
