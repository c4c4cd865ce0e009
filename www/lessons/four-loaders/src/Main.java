public class Main {
    public static void main(String[] args) throws Exception {
        show(java.util.ArrayList.class);
        show(Compass.class);
        show(Main.class);
        show(new FolderLoader("D:/test").loadClass("Lantern"));
    }

    static void show(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        String name = loader == null ? "bootstrap"
                : loader.getClass().getName();
        System.out.println(type.getName() + ": " + name);
    }
}
