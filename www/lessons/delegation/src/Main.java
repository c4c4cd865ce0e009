public class Main {
    public static void main(String[] args) {
        System.out.println(Local.origin());
        System.out.println(Shared.origin());
    }
}

class Local {
    static String origin() { return "Local, from src"; }
}
