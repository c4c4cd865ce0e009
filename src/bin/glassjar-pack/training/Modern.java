import java.util.*;
import java.util.concurrent.Executors;

/** What newer language features and factory methods need at run time. */
public class Modern {
    sealed interface Shape permits Circle, Square {}
    record Circle(double radius) implements Shape {}
    record Square(int side, String name) implements Shape {}
    enum Colour { RED, GREEN }

    void main() throws Exception {
        for (Shape shape : List.of(new Circle(1), new Square(2, "b"))) {
            double area = switch (shape) {
                case Circle(double radius) when radius > 0 -> radius * radius;
                case Circle _ -> 0;
                case Square(int side, var _) -> side * side;
            };
            IO.println(shape + " " + shape.hashCode() + shape.equals(shape) + " %.1f".formatted(area));
        }
        Colour colour = Colour.RED;
        IO.println(switch (colour) {
            case RED -> " a\n b".stripIndent().lines().toList().reversed();
            case Colour other -> other.name().repeat(2).strip();
        });
        IO.println(Map.of(1, 2, 3, 4) + " " + Map.of(1, 2) + Set.of(1, 2, 3) + Set.of(1) + List.of(1, 2, 3).subList(0, 2));
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            executor.submit(() -> {
                Thread.sleep(1);
                return StackWalker.getInstance().walk(frames -> frames.count());
            }).get();
        }
    }
}
