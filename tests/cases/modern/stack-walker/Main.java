import static java.lang.StackWalker.Option.*;

import java.lang.StackWalker.StackFrame;
import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** StackWalker with each of its options, across batches, reflection, method handles and threads. */
public class Main {
    static final StackWalker CLASSES = StackWalker.getInstance(RETAIN_CLASS_REFERENCE);

    static class Asker {
        static Class<?> caller() { return CLASSES.getCallerClass(); }
        static final String INITIALIZER = names(StackWalker.getInstance());
    }

    static String names(StackWalker walker) {
        return walker.walk(frames -> frames.map(StackFrame::getMethodName).map(name -> name.replaceAll("\\$\\d+", "")).toList()).toString();
    }

    static <T> T below(int depth, Supplier<T> work) { return depth == 0 ? work.get() : below(depth - 1, work); }

    public static void main(String[] args) throws Throwable {
        StackFrame own = CLASSES.walk(Stream::findFirst).orElseThrow();
        System.out.println(own + " " + own.getByteCodeIndex() + " " + own.getDescriptor() + " " + own.getMethodType() + " " + own.getDeclaringClass()
            + " " + own.getFileName() + " " + own.getLineNumber() + " " + own.isNativeMethod());
        System.out.println(Asker.INITIALIZER);
        var names = Main.class.getDeclaredMethod("names", StackWalker.class);
        for (var options : List.of(Set.<StackWalker.Option>of(), Set.of(SHOW_REFLECT_FRAMES))) {
            System.out.println(options + " " + names.invoke(null, StackWalker.getInstance(options)));
        }
        System.out.println("hidden: " + below(1, () -> names(StackWalker.getInstance(SHOW_HIDDEN_FRAMES))));
        System.out.println("through a handle: " + MethodHandles.lookup().unreflect(names).invoke(CLASSES));
        for (int depth : new int[] {3, 4, 5, 20, 21, 1500}) System.out.print(below(depth, () -> CLASSES.walk(Stream::count)) + " ");
        System.out.println("beyond " + below(300, () -> StackWalker.getInstance(Set.of(), 2).walk(frames -> frames.skip(302).toList())));
        System.out.println("nested: " + CLASSES.walk(outer -> outer.map(frame -> CLASSES.walk(inner -> inner.count() > 3)).toList()));

        System.out.println("caller: " + Asker.caller() + " " + ((Supplier<Class<?>>) Asker::caller).get() + " " + Asker.class.getDeclaredMethod("caller").invoke(null));
        try {
            CLASSES.getCallerClass();
        } catch (IllegalCallerException e) {
            System.out.println("main has no caller");
        }
        Try.text("no class reference", () -> StackWalker.getInstance().walk(Stream::findFirst).orElseThrow().getDeclaringClass());
        Try.text("classes only", () -> StackWalker.getInstance(DROP_METHOD_INFO).walk(frames -> frames.map(StackFrame::getClassName).toList()));
        Try.text("no method", () -> names(StackWalker.getInstance(DROP_METHOD_INFO)));
        Try.text("escaped stream", () -> CLASSES.walk(frames -> frames).count());
        Try.text("thrown in a walk", () -> CLASSES.walk(frames -> { throw new IllegalStateException("inside"); }));
        new ClassLoader(null) {
            @Override protected Class<?> findClass(String name) {
                CLASSES.forEach(frame -> System.out.println("  " + frame.getMethodName() + (frame.isNativeMethod() ? " " + frame : "")));
                return null;
            }

            void ask() { Try.kind("asked", () -> Class.forName("Gone", false, this)); }
        }.ask();
        for (Thread.Builder builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) builder.start(() -> System.out.println(names(CLASSES))).join();
    }
}
