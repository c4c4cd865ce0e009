import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A small program with streams. */
public class WordCount {
    public static void main(String[] args) {
        Map<String, Long> counts = Arrays.stream("one fish two fish red fish blue fish".split("\\s+"))
                .filter(word -> word.length() > 2)
                .map(String::toUpperCase)
                .collect(Collectors.groupingBy(word -> word, TreeMap::new, Collectors.counting()));
        System.out.println(counts);
    }
}
