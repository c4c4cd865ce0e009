import java.io.IOException;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** Annotations in every place and with every kind of value, parameters, and dynamic proxies. */
public class Main {
    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
    @interface Use { int value(); }

    @Retention(RetentionPolicy.RUNTIME) @Inherited @Repeatable(Tags.class)
    @interface Tag { String value(); }

    @Retention(RetentionPolicy.RUNTIME) @Inherited
    @interface Tags { Tag[] value(); }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Values {
        byte b() default -1;
        char c() default '\u20ac';
        long j() default Long.MIN_VALUE;
        float f() default Float.NaN;
        double[] d() default {-0.0, 1e300};
        String s() default "nul\0 and \ud83d\ude00";
        Class<?>[] k() default {void.class, int[].class, Main.class};
        ElementType e() default ElementType.FIELD;
        Tag t() default @Tag("nested");
    }

    @Tag("a") @Tag("b") @Values(j = 5)
    static class Annotated<@Use(1) T extends @Use(2) Number & @Use(3) Comparable<T>> extends @Use(4) ArrayList<@Use(5) T> {
        static final long serialVersionUID = 1;
        transient @Tag("field") Map<@Use(6) String, @Use(7) int @Use(8) []> field;
        @Use(9) String method(@Use(10) Annotated<T> this, @Tag("p") @Use(11) long first, List<? super T>[] second) throws @Use(12) IOException { return ""; }
        class Inner { Inner(@Tag("inner") int value) {} }
    }

    static class Child extends Annotated<Integer> { static final long serialVersionUID = 1; }

    interface Service {
        long mix(boolean z, char c, double d);
        int count();
        void risky() throws IOException;
        default String fallback() { return "default"; }
    }

    static void uses(String label, AnnotatedElement... elements) {
        System.out.print(label + ":");
        for (AnnotatedElement each : elements) System.out.print(" " + each.getAnnotation(Use.class).value());
        System.out.println();
    }

    static AnnotatedType[] arguments(AnnotatedType type) { return ((AnnotatedParameterizedType) type).getAnnotatedActualTypeArguments(); }

    public static void main(String[] args) throws Exception {
        TypeVariable<?> variable = Annotated.class.getTypeParameters()[0];
        Field field = Annotated.class.getDeclaredField("field");
        Method method = Annotated.class.getDeclaredMethod("method", long.class, List[].class);
        AnnotatedArrayType array = (AnnotatedArrayType) arguments(field.getAnnotatedType())[1];
        uses("class", variable, variable.getAnnotatedBounds()[0], variable.getAnnotatedBounds()[1], Annotated.class.getAnnotatedSuperclass(),
            arguments(Annotated.class.getAnnotatedSuperclass())[0]);
        uses("field", arguments(field.getAnnotatedType())[0], array.getAnnotatedGenericComponentType(), array);
        uses("method", method.getAnnotatedReturnType(), method.getAnnotatedReceiverType(), method.getAnnotatedParameterTypes()[0], method.getAnnotatedExceptionTypes()[0]);
        System.out.println(method.toGenericString() + "\n" + field.toGenericString() + " " + Arrays.toString(field.getAnnotations()));
        System.out.println(Arrays.deepToString(method.getParameterAnnotations()) + " " + Arrays.toString(method.getParameters()));
        Constructor<?> inner = Annotated.Inner.class.getDeclaredConstructors()[0];
        System.out.println(Arrays.deepToString(inner.getParameterAnnotations()) + " " + inner.getParameters()[0].isImplicit());
        System.out.println(Arrays.toString(Child.class.getAnnotationsByType(Tag.class)) + " " + Child.class.getAnnotation(Values.class));
        Values v = Annotated.class.getAnnotation(Values.class);
        System.out.println(Arrays.deepToString(new Object[] {v.b(), v.c(), v.j(), v.f(), v.d(), v.s().chars().toArray(), v.k(), v.e(), v.t()}));
        System.out.println(Values.class.getMethod("j").getDefaultValue() + " " + Tag.class.getMethod("value").getDefaultValue());

        Object[] answer = new Object[1];
        InvocationHandler handler = (proxy, called, arguments) -> {
            System.out.println("  " + called.getDeclaringClass().getSimpleName() + "." + called.getName() + Arrays.toString(arguments));
            if (answer[0] instanceof Throwable) throw (Throwable) answer[0];
            return answer[0];
        };
        ClassLoader loader = Main.class.getClassLoader();
        Service service = (Service) Proxy.newProxyInstance(loader, new Class<?>[] {Service.class, Comparable.class}, handler);
        for (Object each : new Object[] {5L, 6, null, new IOException("declared")}) {
            answer[0] = each;
            Try.kind("mix", () -> service.mix(true, 'c', 0.5));
            Try.kind("hashCode", service::hashCode);
            Try.kind("risky", () -> { service.risky(); return "returned"; });
        }
        answer[0] = "handled";
        System.out.println(service.fallback() + " " + Proxy.isProxyClass(service.getClass()) + " " + (Proxy.getInvocationHandler(service) == handler));
        Try.text("not an interface", () -> Proxy.newProxyInstance(loader, new Class<?>[] {String.class}, handler));
        Try.kind("not visible", () -> Proxy.newProxyInstance(null, new Class<?>[] {Service.class}, handler));
        Try.text("bootstrap loader", () -> Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, handler));
    }
}
