package glassjar;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Values as bytes, little-endian, each after a tag. www/api/bridge/codec.ts is the other half. */
final class Codec {
    /** JavaScript's {@code undefined}, which is what a void method returns. */
    static final Object NOTHING = new Object();

    private static final byte UNDEFINED = 0, NULL = 1, FALSE = 2, TRUE = 3, NUMBER = 4, BIGINT = 5, STRING = 6, LIST = 7;
    private static final byte BYTES = 8, CHARS = 9, SHORTS = 10, INTS = 11, LONGS = 12, FLOATS = 13, DOUBLES = 14;

    private ByteBuffer buffer;

    private Codec(byte[] bytes) {
        buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Numbers arrive as {@code Double}, bigints as {@code Long}, and arrays as {@code Object[]}. */
    static Object[] decode(byte[] message) {
        return (Object[]) new Codec(message).read();
    }

    static byte[] encode(Object... message) {
        Codec codec = new Codec(new byte[256]);
        codec.write(message);
        return java.util.Arrays.copyOf(codec.buffer.array(), codec.buffer.position());
    }

    private Object read() {
        byte tag = buffer.get();
        switch (tag) {
            case UNDEFINED:
            case NULL: return null;
            case FALSE: return false;
            case TRUE: return true;
            case NUMBER: return buffer.getDouble();
            case BIGINT: return buffer.getLong();
            case STRING: return new String((char[]) readArray(CHARS, buffer.getInt()));
            case LIST:
                Object[] list = new Object[buffer.getInt()];
                for (int i = 0; i < list.length; i++) list[i] = read();
                return list;
            default: return readArray(tag, buffer.getInt());
        }
    }

    private Object readArray(byte tag, int length) {
        ByteBuffer elements = take(length * widthOf(tag));
        switch (tag) {
            case BYTES: { byte[] array = new byte[length]; elements.get(array); return array; }
            case CHARS: { char[] array = new char[length]; elements.asCharBuffer().get(array); return array; }
            case SHORTS: { short[] array = new short[length]; elements.asShortBuffer().get(array); return array; }
            case INTS: { int[] array = new int[length]; elements.asIntBuffer().get(array); return array; }
            case LONGS: { long[] array = new long[length]; elements.asLongBuffer().get(array); return array; }
            case FLOATS: { float[] array = new float[length]; elements.asFloatBuffer().get(array); return array; }
            default: { double[] array = new double[length]; elements.asDoubleBuffer().get(array); return array; }
        }
    }

    private void write(Object value) {
        if (value == NOTHING) room(1).put(UNDEFINED);
        else if (value == null) room(1).put(NULL);
        else if (value instanceof Boolean) room(1).put((Boolean) value ? TRUE : FALSE);
        else if (value instanceof Long) room(9).put(BIGINT).putLong((Long) value);
        else if (value instanceof Integer || value instanceof Double || value instanceof Float
                || value instanceof Short || value instanceof Byte) {
            room(9).put(NUMBER).putDouble(((Number) value).doubleValue());
        } else if (value instanceof String || value instanceof Character) {
            char[] units = value.toString().toCharArray();
            elements(STRING, units).asCharBuffer().put(units);
        } else if (value instanceof byte[]) elements(BYTES, value).put((byte[]) value);
        else if (value instanceof char[]) elements(CHARS, value).asCharBuffer().put((char[]) value);
        else if (value instanceof short[]) elements(SHORTS, value).asShortBuffer().put((short[]) value);
        else if (value instanceof int[]) elements(INTS, value).asIntBuffer().put((int[]) value);
        else if (value instanceof long[]) elements(LONGS, value).asLongBuffer().put((long[]) value);
        else if (value instanceof float[]) elements(FLOATS, value).asFloatBuffer().put((float[]) value);
        else if (value instanceof double[]) elements(DOUBLES, value).asDoubleBuffer().put((double[]) value);
        else if (value.getClass().isArray()) {
            int length = Array.getLength(value);
            room(5).put(LIST).putInt(length);
            for (int i = 0; i < length; i++) write(Array.get(value, i));
        } else {
            throw new IllegalArgumentException("a " + value.getClass().getName()
                    + " cannot cross to JavaScript; only primitives, strings and arrays of them can");
        }
    }

    /** Writes an array's tag and length, and returns the place for its elements. */
    private ByteBuffer elements(byte tag, Object array) {
        int length = Array.getLength(array);
        int size = Math.multiplyExact(length, widthOf(tag));
        room(5 + size).put(tag).putInt(length);
        return take(size);
    }

    private ByteBuffer take(int size) {
        ByteBuffer taken = buffer.slice().order(ByteOrder.LITTLE_ENDIAN);
        buffer.position(buffer.position() + size);
        return taken;
    }

    private ByteBuffer room(int size) {
        if (buffer.remaining() < size) {
            ByteBuffer larger = ByteBuffer.allocate(2 * buffer.position() + size).order(ByteOrder.LITTLE_ENDIAN);
            buffer = larger.put(buffer.array(), 0, buffer.position());
        }
        return buffer;
    }

    private static int widthOf(byte tag) {
        if (tag == BYTES) return 1;
        if (tag == STRING || tag == CHARS || tag == SHORTS) return 2;
        return tag == INTS || tag == FLOATS ? 4 : 8;
    }
}
