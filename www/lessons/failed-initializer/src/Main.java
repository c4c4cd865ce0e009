public class Main {
    public static void main(String[] args) {
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                System.out.println(Settings.port);
            } catch (LinkageError error) {
                System.out.println(error);
            }
        }
    }
}

class Settings {
    static int port;

    static {
        System.out.println("reading the port");
        port = Integer.parseInt("eighty");
    }
}
