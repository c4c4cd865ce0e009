import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;

@Retention(RetentionPolicy.RUNTIME)
@interface Noted {}

/** Records, sealed types, nests and patterns. */
public sealed interface SeedsModern {
    public record Leaf(@Noted int value, List<String> tags) implements SeedsModern {
        public static int run() {
            return new Leaf(3, List.of("a")).hashCode();
        }
    }

    public record Pair<T extends SeedsModern>(T left, T right) implements SeedsModern {}

    private int sum() {
        return switch (this) {
            case Leaf(int value, var tags) when value > 0 -> value + tags.size();
            case Leaf other -> 0;
            case Pair<?>(SeedsModern left, SeedsModern right) -> left.sum() + right.sum();
        };
    }

    static int run() {
        SeedsModern tree = new Pair<>(new Leaf(2, List.of()), new Leaf(-1, List.of()));
        return tree.sum();
    }
}
