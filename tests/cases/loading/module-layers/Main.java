// Modules in layers of the program's own: readability and exports are checked at resolution (JVMS 5.4.4).
import java.io.*;
import java.lang.module.*;
import java.net.URI;
import java.util.*;
import java.util.stream.*;

public class Main {
    public static String greet() { return "from the class path"; }

    static final Map<String, byte[]> CLASSES = new HashMap<>();
    static final String TEXT = "()Ljava/lang/String";

    static void saying(String name) {
        CLASSES.put(name + ".class", new Asm(52, Asm.CLASS, name, Asm.OBJECT).constructor().says(9, "greet", name).bytes());
    }

    static byte[] calling(String name, String target) {
        return new Asm(52, Asm.CLASS, name, Asm.OBJECT)
            .method(9, "greet" + TEXT + ";", 1, 0, "invokestatic " + target + " greet " + TEXT + ",; areturn").bytes();
    }

    static ModuleReference module(ModuleDescriptor.Builder builder) {
        ModuleDescriptor descriptor = builder.build();
        return new ModuleReference(descriptor, URI.create("file:/mods/" + descriptor.name())) {
            @Override public ModuleReader open() {
                return new ModuleReader() {
                    public Optional<URI> find(String name) { return Optional.empty(); }
                    @Override public Optional<InputStream> open(String name) {
                        return Optional.ofNullable(CLASSES.get(name)).map(ByteArrayInputStream::new);
                    }
                    public Stream<String> list() { return Stream.empty(); }
                    public void close() {}
                };
            }
        };
    }

    static ModuleLayer.Controller layer(boolean oneLoader) {
        Set<ModuleReference> all = Set.of(
            module(ModuleDescriptor.newModule("lib").version("1.0").exports("lib.api").exports("lib.pal", Set.of("friend"))
                .packages(Set.of("lib.inner")).provides("java.lang.Runnable", List.of("lib.inner.Task"))),
            module(ModuleDescriptor.newModule("app").requires("lib").exports("app")),
            module(ModuleDescriptor.newModule("friend").requires("lib").exports("friend")),
            module(ModuleDescriptor.newOpenModule("open").packages(Set.of("open"))),
            module(ModuleDescriptor.newModule("stranger").exports("stranger")));
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String name) {
                return all.stream().filter(each -> each.descriptor().name().equals(name)).findAny();
            }
            public Set<ModuleReference> findAll() { return all; }
        };
        Configuration configuration = ModuleLayer.boot().configuration()
            .resolve(finder, ModuleFinder.of(), Set.of("app", "friend", "stranger", "open"));
        ClassLoader parent = Main.class.getClassLoader();
        return oneLoader ? ModuleLayer.defineModulesWithOneLoader(configuration, List.of(ModuleLayer.boot()), parent)
            : ModuleLayer.defineModulesWithManyLoaders(configuration, List.of(ModuleLayer.boot()), parent);
    }

    static int serial;

    static Object call(ModuleLayer.Controller controller, String module, String target) throws Exception {
        String name = module + "/Caller" + serial++;
        CLASSES.put(name + ".class", calling(name, target));
        return controller.layer().findLoader(module).loadClass(name.replace('/', '.')).getMethod("greet").invoke(null);
    }

    static Object callFromUnnamed(ClassLoader parent, String target) throws Exception {
        return new ByteLoader(parent).put("Outsider", calling("Outsider", target)).call("Outsider", "greet");
    }

    static Module named(ModuleLayer.Controller controller, String name) { return controller.layer().findModule(name).get(); }

    public static void main(String[] args) throws Exception {
        Stream.of("lib/api/Door", "lib/pal/Gate", "lib/inner/Vault", "open/Yard").forEach(Main::saying);
        CLASSES.put("lib/inner/Task.class", new Asm(52, Asm.CLASS, "lib/inner/Task", Asm.OBJECT, "java/lang/Runnable").constructor().bytes());
        CLASSES.put("app/Heir.class", new Asm(52, Asm.CLASS, "app/Heir", "lib/inner/Vault").bytes());
        CLASSES.put("app/Doer.class", new Asm(52, Asm.CLASS, "app/Doer", Asm.OBJECT, "java/sql/Wrapper").bytes());

        ModuleLayer.Controller one = layer(true);
        ClassLoader loader = one.layer().findLoader("lib");
        for (String target : List.of("lib/api/Door", "lib/pal/Gate", "lib/inner/Vault", "open/Yard", "Main")) {
            for (String module : List.of("app", "friend", "stranger")) Try.full(module + " -> " + target, () -> call(one, module, target));
            Try.full("unnamed -> " + target, () -> callFromUnnamed(loader, target));
        }
        Try.full("superclass", () -> loader.loadClass("app.Heir"));
        Try.full("superinterface", () -> loader.loadClass("app.Doer"));
        Try.full("internals of the JDK", () -> callFromUnnamed(null, "jdk/internal/misc/VM"));
        Try.full("reflection", () -> loader.loadClass("lib.inner.Vault").getMethod("greet").invoke(null));
        Try.full("cast", () -> (Main) loader.loadClass("lib.api.Door").getConstructor().newInstance());
        Try.full("service", () -> ServiceLoader.load(one.layer(), Runnable.class).findFirst().get().getClass());
        Try.full("by module", () -> Class.forName(named(one, "lib"), "lib.api.Door").arrayType().getModule());
        Try.full("by the wrong module", () -> Class.forName(named(one, "app"), "lib.api.Door"));

        one.addReads(named(one, "stranger"), named(one, "lib")).addReads(named(one, "app"), Main.class.getModule())
            .addReads(named(one, "app"), named(one, "open")).addExports(named(one, "lib"), "lib.inner", named(one, "app"));
        Try.full("now reads", () -> call(one, "stranger", "lib/api/Door"));
        Try.full("now reads the class path", () -> call(one, "app", "Main"));
        Try.full("now reads an open module", () -> call(one, "app", "open/Yard"));
        Try.full("now exported", () -> call(one, "app", "lib/inner/Vault"));
        Try.full("still not exported", () -> call(one, "friend", "lib/inner/Vault"));

        ModuleLayer.Controller many = layer(false);
        Try.full("many loaders", () -> call(many, "app", "lib/api/Door"));
        Try.full("many loaders, concealed", () -> call(many, "app", "lib/inner/Vault"));

        Configuration configuration = one.layer().configuration();
        Try.kind("one loader, twice", () -> ModuleLayer.boot().defineModules(configuration, name -> loader));
        var weak = new java.lang.ref.WeakReference<>(layer(true).layer().findLoader("lib").loadClass("lib.api.Door").getModule());
        System.gc();
        System.out.println("unloaded with its layer: " + (weak.get() == null));

        for (Class<?> each : List.of(Object.class, int.class, int[].class, Thread.State[].class, java.sql.Date.class,
            java.util.logging.Level.class, com.sun.source.tree.Tree.class)) {
            System.out.println(each.getName() + " " + each.getModule() + " " + (each.getClassLoader() == null ? null : each.getClassLoader().getName()));
        }
    }
}
