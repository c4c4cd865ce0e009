public class Library {
    @Override
    public String toString() { return "Library 1.0"; }
}
