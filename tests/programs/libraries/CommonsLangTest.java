import static org.junit.Assert.*;

import java.io.Serializable;
import java.util.*;
import org.apache.commons.lang3.*;
import org.apache.commons.lang3.builder.*;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.math.*;
import org.apache.commons.lang3.reflect.*;
import org.apache.commons.lang3.time.*;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class CommonsLangTest {
    static class Note implements Serializable {
        private static final long serialVersionUID = 1;
        private String text;
        int[][] marks = {{1}, {2, 3}};
    }

    @Parameterized.Parameter public String text;

    @Parameterized.Parameters(name = "{0}") public static Object[] texts() { return new Object[] {"Crème brûlée", "类加载器 𝄞"}; }

    @Test public void copiesAndComparesByReflection() throws Exception {
        Note note = new Note();
        FieldUtils.writeField(note, "text", text, true);
        Note copy = SerializationUtils.clone(note);
        assertTrue(EqualsBuilder.reflectionEquals(note, copy));
        System.out.println(ToStringBuilder.reflectionToString(copy, ToStringStyle.JSON_STYLE) + " " + HashCodeBuilder.reflectionHashCode(copy));
    }

    @Test public void formats() throws Exception {
        System.out.println(StringUtils.center(StringUtils.stripAccents(StringUtils.reverse(text)), 20, '*') + " "
            + Fraction.getFraction(text.length() / 7.0).toProperString() + " " + NumberUtils.createNumber("1e400") + " "
            + DurationFormatUtils.formatDurationWords(text.length() * 9_999_999L, true, true) + " " + SystemUtils.JAVA_SPECIFICATION_VERSION);
        FastDateFormat format = FastDateFormat.getInstance("EEEE d MMMM yyyy HH:mm", TimeZone.getTimeZone("Asia/Shanghai"), Locale.FRANCE);
        assertEquals(new Date(0), format.parse(format.format(0L)));
    }

    @Test public void findsTheRootCause() {
        Throwable thrown = assertThrows(Exception.class, () -> MethodUtils.invokeMethod(text, "substring", 99));
        System.out.println(ExceptionUtils.getRootCauseMessage(thrown));
    }
}
