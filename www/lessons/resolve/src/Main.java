public class Main {
    public static void main(String[] args) {
        boolean island = false;
        for (int trip = 0; trip < 2; trip++) {
            if (island) {
                Ferry.depart();
            } else {
                Train.depart();
            }
        }
    }
}

class Train {
    static void depart() { System.out.println("by train"); }
}

class Ferry {
    static void depart() { System.out.println("by ferry"); }
}
