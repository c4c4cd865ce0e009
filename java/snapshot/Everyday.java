import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** What most small programs do. It must read no clock, time zone or entropy, and start no thread. */
final class Everyday {
    private final String name;

    private Everyday(String name) {
        this.name = name;
    }

    static void lambdas(int number) {
        Everyday self = new Everyday("name");
        Runnable plain = () -> { };
        plain.run();
        IntUnaryOperator capturingInt = value -> value + number;
        Function<Integer, Double> boxing = value -> value / 2.0;
        Supplier<String> capturingObject = () -> self.name;
        Supplier<String> capturingBoth = () -> self.name.substring(number);
        Supplier<Object> capturingTwo = () -> number > 0 ? self : plain;
        Supplier<String> bound = self.name::trim;
        Function<String, Integer> unbound = String::length;
        Function<List<String>, Integer> ofInterface = List::size;
        Supplier<List<String>> constructor = ArrayList::new;
        IntBinaryOperator ofStatic = Math::max;
        boxing.apply(ofStatic.applyAsInt(capturingInt.applyAsInt(1), ofInterface.apply(constructor.get())));
        unbound.apply(capturingObject.get().concat(capturingBoth.get()).concat(bound.get()));
        capturingTwo.get();
        self.capturingThis().get();
    }

    private Supplier<String> capturingThis() {
        return () -> name;
    }

    static String[] concatenation(String text, int number, long wide, double real, char letter) {
        Object object = text;
        return new String[] {
            "a" + text, "a" + number, "a" + wide, "a" + real, "a" + letter, "a" + object, "a" + (number > 0), text + text,
            "a" + text + "b", "a" + number + "b", text + "a" + text, text + "a" + number, "a" + number + "b" + number,
            "a" + number + "b" + text, "a" + text + "b" + text + "c" + text,
        };
    }

    static String formatting() {
        return String.format("%s %d %5d %-8s %.2f %c %b %x %,d %03d%n", "a", 1, 2L, "b", 0.5, 'c', true, 255, 1000, 7);
    }

    static String text(String line) {
        StringBuilder builder = new StringBuilder(line.trim().toUpperCase().toLowerCase());
        for (String word : line.split(" ")) {
            builder.append(word.charAt(0)).append(word.substring(1)).append(word.length()).append(word.isEmpty());
            builder.append(word.indexOf('a') + word.indexOf("a") + word.compareTo(line) + word.toCharArray().length);
            builder.append(word.contains("a") || word.startsWith("b") || word.endsWith("c") || word.equalsIgnoreCase("d"));
        }
        builder.append(Integer.parseInt("12") + Long.parseLong("34") + Math.max(Math.abs(Math.sqrt(2)), 1.5f));
        return builder.append('\u4e2d').append(Character.isDigit('1')).toString().replace('a', 'b');
    }

    static String collections() {
        List<Integer> list = new ArrayList<>(Arrays.asList(3, 1, 2));
        list.add(list.remove(0) + list.get(0));
        Map<String, Integer> map = new HashMap<>();
        for (int value : list) {
            map.put(String.valueOf(value), map.getOrDefault("1", list.size()));
        }
        for (Map.Entry<String, Integer> entry : map.entrySet()) {
            list.set(0, map.containsKey(entry.getKey()) && list.contains(0) ? 0 : entry.getValue());
        }
        return list.toString().concat(map.toString()).concat(Arrays.toString(new int[] {1, 2}));
    }
}
