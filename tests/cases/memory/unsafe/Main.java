// sun.misc.Unsafe, as libraries use it: fields, elements, raw memory and instances without a constructor.
import java.lang.reflect.Field;
import java.util.Arrays;
import sun.misc.Unsafe;

@SuppressWarnings({"deprecation", "removal"})
public class Main {
    static class Lazy { static int value = 5; static { System.out.println("Lazy initialized"); } String name = "constructed"; }

    boolean flag; byte small; char letter; long wide; double real; Object reference;

    public static void main(String[] args) throws Exception {
        Field holder = Unsafe.class.getDeclaredField("theUnsafe");
        holder.setAccessible(true);
        Unsafe unsafe = (Unsafe) holder.get(null);
        java.util.function.ToLongFunction<String> offset = name -> {
            try { return unsafe.objectFieldOffset(Main.class.getDeclaredField(name)); } catch (NoSuchFieldException e) { throw new Error(e); }
        };
        Main target = new Main();
        System.gc();
        unsafe.putBoolean(target, offset.applyAsLong("flag"), true);
        unsafe.putByteVolatile(target, offset.applyAsLong("small"), (byte) -3);
        unsafe.putChar(target, offset.applyAsLong("letter"), '\uffee');
        unsafe.getAndAddLong(target, offset.applyAsLong("wide"), 1L << 40);
        unsafe.putDouble(target, offset.applyAsLong("real"), -0.5);
        System.out.println(unsafe.compareAndSwapObject(target, offset.applyAsLong("reference"), null, new StringBuilder("young"))
            + " " + unsafe.compareAndSwapObject(target, offset.applyAsLong("reference"), null, "other"));
        for (int i = 0; i < 20_000; i++) Arrays.hashCode(new int[100 + i % 2]);
        System.out.println(target.flag + " " + target.small + " " + (int) target.letter + " " + target.wide + " " + target.real + " " + target.reference);

        Field value = Lazy.class.getDeclaredField("value");
        System.out.println("before " + unsafe.getInt(unsafe.staticFieldBase(value), unsafe.staticFieldOffset(value)));
        System.out.println("name " + ((Lazy) unsafe.allocateInstance(Lazy.class)).name);
        System.out.println("after " + unsafe.getInt(unsafe.staticFieldBase(value), unsafe.staticFieldOffset(value)));
        for (Class<?> type : new Class<?>[] {Runnable.class, Number.class, int[].class, Class.class}) {
            Try.text("instance of " + type.getSimpleName(), () -> unsafe.allocateInstance(type));
        }
        Try.kind("static as instance", () -> unsafe.objectFieldOffset(value));
        Try.text("checked", () -> { unsafe.throwException(new java.io.IOException("sneaked")); return null; });

        byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
        System.out.println(Long.toHexString(unsafe.getLong(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 1L)) + " " + unsafe.arrayIndexScale(long[].class));
        long address = unsafe.allocateMemory(16);
        unsafe.setMemory(address, 16, (byte) 0x7f);
        unsafe.copyMemory(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, null, address + 2, 10);
        address = unsafe.reallocateMemory(address, 1 << 20);
        unsafe.putAddress(address + 16, address);
        System.out.println(Long.toHexString(unsafe.getLong(address)) + " " + unsafe.getShort(address + 11) + " " + (unsafe.getAddress(address + 16) == address));
        unsafe.freeMemory(address);
        Try.kind("negative size", () -> unsafe.allocateMemory(-1));
        Try.kind("vast size", () -> unsafe.allocateMemory(1L << 60));
        Try.kind("no size", () -> unsafe.allocateMemory(0));
    }
}
