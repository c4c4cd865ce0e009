import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Stream pipelines and collectors. */
public class Streams {
    public static void main(String[] args) {
        List<String> words = Arrays.asList("pear", "fig", "apple", "fig");
        show(words.stream().filter(w -> !w.isEmpty()).map(String::toUpperCase).distinct().sorted().skip(1).limit(2)
                .peek(Streams::show).collect(Collectors.toList()));
        show(words.stream().flatMap(w -> w.chars().boxed()).collect(Collectors.toSet()));
        show(words.stream().collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.counting())));
        show(words.stream().collect(Collectors.partitioningBy(String::isEmpty, Collectors.mapping(w -> w, Collectors.joining(",")))));
        show(words.stream().collect(Collectors.toMap(Function.identity(), String::length, Integer::sum)).entrySet().stream()
                .sorted(Map.Entry.comparingByValue()).findFirst());
        show(words.stream().collect(Collectors.averagingDouble(String::length)));
        show(words.stream().max(Comparator.naturalOrder()), words.stream().reduce("", String::concat), words.stream().count());
        show(words.stream().anyMatch(String::isEmpty), words.stream().toArray(String[]::new).length);
        show(words.stream().mapToInt(String::length).summaryStatistics(), words.stream().mapToLong(String::length).sum());
        show(words.stream().mapToDouble(String::length).filter(d -> d > 0).map(Math::sqrt).average());
        show(words.stream().mapToDouble(String::length).max(), DoubleStream.of(1, 2).summaryStatistics());
        show(IntStream.rangeClosed(1, 9).filter(n -> n > 1).map(n -> n * n).sum(), IntStream.of(2, 1).sorted().toArray().length);
        show(IntStream.range(0, 9).mapToObj(Integer::toString).count(), IntStream.range(0, 9).max(), IntStream.of(1).average());
        show(IntStream.range(0, 9).noneMatch(n -> n < 0), IntStream.iterate(1, n -> n + 1).limit(3).mapToLong(n -> n).max());
        show(LongStream.range(0, 9).filter(n -> n > 1).map(n -> n + 1).boxed().iterator().next(), new Random(1).ints(2).sum());
        IntStream.range(0, 2).forEach(Streams::show);
        Stream.concat(Stream.iterate(1, n -> n + 1).limit(2), Stream.generate(() -> 1).limit(1)).forEach(Streams::show);
        show(IntStream.range(0, 10000).parallel().boxed().collect(Collectors.toList()).parallelStream().mapToInt(n -> n).sum());
    }

    static void show(Object... values) {
        System.out.println(String.format("%d values: ", values.length) + Arrays.toString(values));
    }
}
