import java.io.BufferedReader;
import java.io.InputStreamReader;

public class Lazy {
    public static void main(String[] args) throws Exception {
        System.out.println("before " + new BufferedReader(new InputStreamReader(System.in, "UTF-8")).readLine());
        Unused nothing = null;
        System.out.println(Used.value);
        while (args.length > 0) Thread.sleep(1000);
        throw new IllegalStateException("the end");
    }
}

class Used {
    static int value = 6 * Integer.parseInt("7");
}

class Unused {}
