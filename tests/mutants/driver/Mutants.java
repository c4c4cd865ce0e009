import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * Defines, links and runs the mutants with the numbers FIRST to END - 1: {@code Mutants FIRST END SEED_FOLDER...}.
 * A line for each gives, between tabs, its number, its damage, the error that refused it or "accepted", that error's
 * message, the classes that were loaded to link it, and what came of running it.
 */
public final class Mutants {
    /** Damage can make a loop endless. Then the process ends with this status, to be started again. */
    private static final int ENDLESS = 3;
    private static final long PATIENCE_MILLIS = 3000;

    private static final Map<String, byte[]> SEEDS = new TreeMap<>();
    private static volatile int running = -1;

    public static void main(String[] args) throws Exception {
        for (int i = 2; i < args.length; i++) {
            for (File file : new File(args[i]).listFiles()) {
                SEEDS.put(file.getName().replace(".class", ""), Files.readAllBytes(file.toPath()));
            }
        }
        SEEDS.put("SeedSubroutines", subroutines());
        List<String> names = new ArrayList<>();
        List<Mutator> mutators = new ArrayList<>();
        for (Map.Entry<String, byte[]> seed : SEEDS.entrySet()) {
            if (seed.getKey().startsWith("Seed")) {
                names.add(seed.getKey());
                mutators.add(new Mutator(seed.getValue()));
            }
        }
        startWatchdog();
        for (int number = Integer.parseInt(args[0]); number < Integer.parseInt(args[1]); number++) {
            Random random = new Random(number * 0x9E3779B97F4A7C15L);
            String name = names.get(number % names.size());
            StringBuilder damage = new StringBuilder(name);
            byte[] bytes = mutators.get(number % names.size()).mutate(random, damage);
            // Older versions have other format rules, and have their types inferred.
            if (!name.contains("Modern") && bytes.length > 8 && random.nextBoolean()) {
                bytes[7] = new byte[] {46, 48, 49, 49, 49, 50, 50, 51}[random.nextInt(8)];
                damage.append(" version ").append(bytes[7]);
            }
            System.out.print(new StringBuilder().append(number).append('\t').append(damage).append('\t'));
            attempt(number, new Loader(name, bytes));
        }
    }

    private static void attempt(int number, Loader loader) {
        Class<?> mutant = null;
        Throwable refusal = null;
        try {
            mutant = loader.loadClass(loader.mutant);
            loader.requests.clear();
            // Reflection links a class, without initializing it.
            mutant.getFields();
        } catch (Exception | LinkageError error) {
            refusal = error;
        }
        String verdict = refusal == null ? "accepted" : refusal.getClass().getName();
        String message = refusal == null ? "" : refusal.getMessage();
        System.out.print(String.join("\t", verdict, escape(message), escape(loader.requests), ""));
        System.out.flush();
        running = number;
        String outcome = refusal == null ? run(mutant) : "";
        running = -1;
        System.out.println(escape(outcome));
    }

    private static String run(Class<?> mutant) {
        try {
            Object result = mutant.getMethod("run").invoke(null);
            return result instanceof Number ? result.toString() : "no number";
        } catch (InvocationTargetException error) {
            return error.getCause().getClass().getName();
        } catch (Throwable error) {
            return error.getClass().getName();
        }
    }

    private static String escape(Object value) {
        StringBuilder escaped = new StringBuilder();
        for (char c : String.valueOf(value).toCharArray()) {
            if (c == '\n') escaped.append("\\n");
            else escaped.append(c < ' ' || c > '~' ? '?' : c);
        }
        return escaped.toString();
    }

    private static void startWatchdog() {
        Thread watchdog = new Thread(() -> {
            try {
                for (int seen = -1; seen < 0 || seen != running; Thread.sleep(PATIENCE_MILLIS)) seen = running;
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
            System.out.println("endless");
            Runtime.getRuntime().halt(ENDLESS);
        });
        watchdog.setDaemon(true);
        watchdog.start();
    }

    /** javac no longer writes subroutines. */
    private static byte[] subroutines() {
        int open = Asm.PUBLIC | Asm.STATIC;
        return new Asm(49, Asm.CLASS, "SeedSubroutines", Asm.OBJECT).constructor()
            .method(open, "run()I", 3, 0, "iconst_4; invokestatic SeedSubroutines guarded (I)I;"
                + "lconst_1; invokestatic SeedSubroutines nested (J)I; iadd; ireturn")
            .method(open, "guarded(I)I", 2, 4, "from: bipush 84; iload_0; idiv; istore_1; to: jsr last; iload_1; ireturn;"
                + "failed: astore_1; jsr last; aload_1; athrow;"
                + "last: astore_2; new SeedSubroutines; dup; invokespecial SeedSubroutines <init> ()V;"
                + "astore_3; iinc 0 1; ret 2;"
                + "catch from to failed any")
            .method(open, "nested(J)I", 4, 6, "ldc text; astore_2; jsr outer; aload_2;"
                + "invokevirtual java/lang/String length ()I;"
                + "istore_2; jsr_w outer; iload_2; lload_0; l2i; iadd; ireturn;"
                + "outer: astore_3; fconst_1; fstore 5; jsr inner; lload_0; l2i;"
                + "ifeq skip; jsr inner; skip: ret 3;"
                + "inner: astore 4; lload_0; fload 5; f2l; ladd; lstore_0; wide ret 4")
            .bytes();
    }

    /** Defines the seeds itself, one of them damaged. */
    private static final class Loader extends ClassLoader {
        final String mutant;
        final List<String> requests = new ArrayList<>();
        private final byte[] damaged;

        Loader(String mutant, byte[] damaged) {
            super(null);
            this.mutant = mutant;
            this.damaged = damaged;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            requests.add(name);
            return super.loadClass(name, resolve);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = name.equals(mutant) ? damaged : SEEDS.get(name);
            if (bytes == null) throw new ClassNotFoundException(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }
}
