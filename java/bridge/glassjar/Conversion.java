package glassjar;

import java.lang.reflect.Array;

/** Fits a value from JavaScript to a Java type. Nothing is rounded or cut, except a number to a float. */
final class Conversion {
    /** The value does not fit the type. */
    static final Object UNFIT = new Object();

    /** A number goes to the first of these that an overload offers, as a literal would in source. */
    private static final Class<?>[] PREFERENCE = {
        String.class, int.class, long.class, double.class, float.class, short.class, byte.class, char.class, boolean.class,
    };

    private Conversion() {}

    static Object to(Class<?> type, Object value) {
        if (value == null) return type.isPrimitive() ? UNFIT : null;
        if (value instanceof Number) return number(type, (Number) value);
        if (type.isInstance(value) || (type == boolean.class && value instanceof Boolean)) return value;
        if (value instanceof String && (type == char.class || type == Character.class)) {
            return ((String) value).length() == 1 ? (Object) ((String) value).charAt(0) : UNFIT;
        }
        if (!(value instanceof Object[]) || !type.isArray()) return UNFIT;
        Object[] list = (Object[]) value;
        Object array = Array.newInstance(type.getComponentType(), list.length);
        for (int i = 0; i < list.length; i++) {
            Object element = to(type.getComponentType(), list[i]);
            if (element == UNFIT) return UNFIT;
            Array.set(array, i, element);
        }
        return array;
    }

    /** Among the types that a value fits, the lowest rank wins. */
    static int rank(Class<?> type) {
        if (type.isArray()) return rank(type.getComponentType());
        for (int i = 0; i < PREFERENCE.length; i++) {
            if (PREFERENCE[i] == type) return i;
        }
        return PREFERENCE.length + (type == Object.class ? 1 : 0);
    }

    private static Object number(Class<?> type, Number number) {
        long whole = number.longValue();
        boolean isWhole = number instanceof Long || (whole == number.doubleValue() && whole != Long.MAX_VALUE);
        if (type == long.class || type == Long.class) return isWhole ? (Object) whole : UNFIT;
        if (number instanceof Double) {
            if (isWhole && whole == (int) whole && (type == int.class || type == Integer.class)) return (int) whole;
            if (isWhole && whole == (short) whole && (type == short.class || type == Short.class)) return (short) whole;
            if (isWhole && whole == (byte) whole && (type == byte.class || type == Byte.class)) return (byte) whole;
            if (type == float.class || type == Float.class) return number.floatValue();
            if (type == double.class) return number;
        }
        return type.isInstance(number) ? number : UNFIT;
    }
}
