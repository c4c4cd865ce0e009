public class Library {
    @Override
    public String toString() { return "Library 2.0"; }
}
