import java.math.BigInteger;

public class Primes {
    public static String after(String number) {
        return new BigInteger(number).nextProbablePrime().toString();
    }
}
