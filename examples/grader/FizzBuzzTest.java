import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class FizzBuzzTest {
    @Test
    public void plainNumber() {
        assertEquals("7", FizzBuzz.of(7));
    }

    @Test
    public void multipleOfThree() {
        assertEquals("Fizz", FizzBuzz.of(9));
    }

    @Test
    public void multipleOfBoth() {
        assertEquals("FizzBuzz", FizzBuzz.of(30));
    }
}
