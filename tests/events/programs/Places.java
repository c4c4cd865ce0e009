import java.lang.reflect.Proxy;

/** Classes from each kind of source. It prints the loader of each class that its arguments name. */
public class Places {
    static class Copied {}

    public static void main(String[] args) throws Exception {
        for (String name : args) {
            Class<?> found = Class.forName(name);
            ClassLoader loader = found.getClassLoader();
            System.out.println(name + " " + found.getField("PLACE").get(null) + " " + (loader == null ? null : loader.getClass()));
            System.out.println(found.getPackage() + " " + (ClassLoader.getSystemResource(name.replace('.', '/') + ".class") != null));
        }
        Runnable lambda = () -> {};
        lambda.run();
        Proxy.newProxyInstance(Places.class.getClassLoader(), new Class<?>[] {Runnable.class}, (proxy, method, values) -> null);
        new ByteLoader().copy("Places$Copied").loadClass("Places$Copied");
    }
}
