public class Main {
    public static void main(String[] args) throws Exception {
        System.out.println("length: " + "hello".length());
        System.out.println("loader: " + String.class.getClassLoader());

        // Class.forName("java.lang.Rope");
    }
}
