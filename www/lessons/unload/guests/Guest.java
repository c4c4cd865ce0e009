public class Guest {
    public Guest() {
        System.out.println("Guest is here");
    }
}
