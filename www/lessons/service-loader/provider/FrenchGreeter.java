public class FrenchGreeter implements Greeter {
    @Override
    public String greet() { return "Bonjour"; }
}
