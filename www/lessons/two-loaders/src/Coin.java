public class Coin {}
