// What the library has gained since Java 8.
import java.lang.classfile.ClassFile;
import java.lang.constant.*;
import java.lang.invoke.MethodHandles;
import java.security.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.random.*;
import java.util.stream.*;

public class Main {
    public static void main(String[] args) {
        Try.text("gatherers", () -> Stream.iterate(1, n -> n + 1).limit(7).gather(Gatherers.mapConcurrent(3, n -> n * n)).gather(Gatherers.windowSliding(5)).toList());
        Try.text("random", () -> RandomGeneratorFactory.of("L64X128MixRandom").create(1).nextGaussian());
        Try.text("numbers", () -> Float.floatToFloat16(0.1f) + " " + Math.fma(0.1, 10, -1) + " " + Math.unsignedMultiplyHigh(-1, 3) + " " + Integer.compress(0xCAFE, 0xF0F));
        Try.text("class files", () -> {
            byte[] bytes = ClassFile.of().build(ClassDesc.of("Made"), type -> type.withMethodBody("answer", MethodTypeDesc.of(ConstantDescs.CD_int),
                ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC, code -> code.bipush(42).ireturn()));
            return MethodHandles.lookup().defineClass(bytes).getMethod("answer").invoke(null);
        });
        Try.text("flow", () -> {
            List<Integer> seen = new ArrayList<>();
            CompletableFuture<Void> done;
            try (var publisher = new SubmissionPublisher<Integer>()) {
                done = publisher.consume(seen::add);
                IntStream.range(0, 5).forEach(publisher::submit);
            }
            done.join();
            return seen;
        });
        Try.kind("timeout", () -> new CompletableFuture<>().orTimeout(5, TimeUnit.MILLISECONDS).handle((value, error) -> error).join());
        Try.text("curves", () -> {
            KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
            Signature signature = Signature.getInstance("Ed25519");
            signature.initSign(keys.getPrivate());
            return signature.sign().length + " " + HexFormat.of().formatHex(MessageDigest.getInstance("SHA3-224").digest());
        });
        Try.text("versions", () -> Runtime.version().feature() + " " + ProcessHandle.current().isAlive() + " " + Object.class.getModule().getDescriptor().name());
        Try.text("clock", () -> Duration.between(Instant.ofEpochMilli(System.currentTimeMillis()), Instant.now()).abs().toHours());
        Try.text("logger", () -> System.getLogger("test").isLoggable(System.Logger.Level.DEBUG));
        Try.text("tools", () -> java.util.spi.ToolProvider.findFirst("javap").orElseThrow().run(System.out, System.out, "java.lang.Runnable"));
        Try.text("frames", () -> Stream.of(new Throwable().getStackTrace()).map(String::valueOf).toList() + " " + Thread.currentThread());
        Try.text("module frames", () -> { try { return new java.sql.Date(0).toInstant(); } catch (RuntimeException e) { return e.getStackTrace()[0].toString().replaceAll(":\\d+", "") + " " + e.getStackTrace()[0].getClassLoaderName(); } });
        Try.text("spinning", () -> {
            var turn = new java.util.concurrent.atomic.AtomicInteger();
            Thread other = Thread.ofPlatform().start(() -> { for (int i = 1; i < 200; i += 2) while (!turn.compareAndSet(i, i + 1)) Thread.onSpinWait(); });
            for (int i = 0; i < 200; i += 2) while (!turn.compareAndSet(i, i + 1)) Thread.onSpinWait();
            other.join();
            return turn;
        });
        Try.kind("gone", () -> { Thread.class.getMethod("stop").invoke(Thread.currentThread()); return null; });
    }
}
