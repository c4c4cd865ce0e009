import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

// Reads: java.security
/** Reflection, annotations, proxies, method handles and serialization. */
@Reflection.Marked(names = "a", kind = ElementType.TYPE, type = String.class)
public class Reflection<T extends Comparable<T>> implements Serializable {
    private static final long serialVersionUID = 1;

    @Documented
    @Inherited
    @Target({ElementType.TYPE, ElementType.METHOD})
    @Retention(RetentionPolicy.RUNTIME)
    @interface Marked {
        String[] names();
        ElementType kind();
        Class<?> type();
    }

    static int shared;
    int count;
    long total;
    double share;
    boolean flag;
    HashMap<String, List<? extends T>[]> table = new HashMap<>();

    @Deprecated
    public int twice(int value) {
        return 2 * value;
    }

    public static void main(String[] args) throws Throwable {
        Object instance = Reflection.class.getConstructor().newInstance();
        for (Field field : Reflection.class.getDeclaredFields()) {
            field.setAccessible(true);
            System.out.println(field.toGenericString() + field.get(instance));
        }
        Method twice = Reflection.class.getMethod("twice", int.class);
        for (int i = 0; i < 20; i++) twice.invoke(instance, i);
        System.out.println(Arrays.deepToString(new Object[] {Reflection.class.getAnnotations(), twice.getAnnotations(),
            twice.getParameters(), Reflection.class.getTypeParameters()[0].getBounds(), Reflection.class.getMethods()}));
        ((Runnable) Proxy.newProxyInstance(Reflection.class.getClassLoader(), new Class<?>[] {Runnable.class}, (p, m, a) -> null)).run();
        MethodHandle handle = MethodHandles.lookup().findVirtual(Reflection.class, "twice", MethodType.methodType(int.class, int.class));
        System.out.println(MethodHandles.dropArguments(handle.bindTo(instance), 0, String.class).invokeWithArguments("", 1));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Object[] {instance, new ArrayList<>(Arrays.asList(1, "a"))});
        }
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        System.out.println(new InvocationTargetException(new NoSuchFieldException()) + " " + new IllegalAccessException());
    }
}
