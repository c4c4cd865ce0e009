import static org.junit.Assert.*;

import com.google.gson.*;
import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import java.math.BigDecimal;
import java.util.*;
import org.junit.Test;

public class GsonTest {
    enum Size { @SerializedName("s") SMALL, LARGE }

    static class Item<T> {
        final T value;
        Size size = Size.SMALL;
        transient int skipped = 1;
        double[] weights = {0.1, 1e-9};
        Map<String, Date> dates = new TreeMap<>(Collections.singletonMap("é\"", new Date(86_400_000L)));

        Item(T value) { this.value = value; }
    }

    @Test public void roundTripsGenericsWithoutAConstructor() {
        Gson gson = new GsonBuilder().setPrettyPrinting().setDateFormat("yyyy-MM-dd").create();
        String json = gson.toJson(Arrays.asList(new Item<>(new BigDecimal("1.50")), null));
        System.out.println(json);
        List<Item<BigDecimal>> items = gson.fromJson(json, new TypeToken<List<Item<BigDecimal>>>() { }.getType());
        assertEquals(0, items.get(0).skipped);
        assertEquals(json, gson.toJson(items));
    }

    @Test public void locatesASyntaxError() {
        System.out.println(assertThrows(JsonSyntaxException.class, () -> JsonParser.parseString("{\"a\": [1, }")).getMessage());
    }
}
