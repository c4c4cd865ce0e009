public class Main {
    public static void main(String[] args) throws Exception {
        Class.forName("Ticket");
        System.out.println("ready");

        for (int i = 0; i < 3; i++) {
            System.out.println("ticket " + new Ticket().number);
        }
    }
}

class Ticket {
    static int issued;
    static { System.out.println("Ticket is initialized"); }

    final int number = ++issued;
}
