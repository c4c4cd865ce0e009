import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.*;

import com.google.common.base.Splitter;
import com.google.common.cache.*;
import com.google.common.collect.*;
import com.google.common.eventbus.*;
import com.google.common.hash.Hashing;
import com.google.common.math.BigIntegerMath;
import com.google.common.primitives.UnsignedBytes;
import com.google.common.reflect.TypeToken;
import com.google.common.util.concurrent.*;
import java.util.*;
import java.util.concurrent.Executors;
import org.junit.Test;

public class GuavaTest {
    final List<Object> heard = new ArrayList<>();

    @Subscribe public void hear(Number number) { heard.add(number); }

    @Test public void collects() {
        List<String> words = Splitter.on(' ').omitEmptyStrings().splitToList("to be or  not to be that is it");
        System.out.println(Multimaps.index(words, String::length) + " " + TreeMultiset.create(words) + " " + Sets.combinations(ImmutableSet.copyOf(words), 3).size());
        RangeSet<Integer> ranges = TreeRangeSet.create(Arrays.asList(Range.closed(1, 10), Range.open(8, 20)));
        assertEquals("[(-∞..1), [20..+∞)]", ranges.complement().toString());
    }

    @Test public void hashesAndComparesThroughUnsafe() {
        byte[] bytes = BigIntegerMath.factorial(300).toString().getBytes(UTF_8), other = bytes.clone();
        System.out.println(Hashing.farmHashFingerprint64().hashBytes(bytes) + " " + Hashing.murmur3_128().hashBytes(bytes) + " " + Hashing.sha512().hashBytes(bytes));
        other[77] = -1;
        System.out.println(UnsignedBytes.lexicographicalComparator());
        assertTrue(UnsignedBytes.lexicographicalComparator().compare(bytes, other) < 0);
    }

    @Test(timeout = 600_000) public void loadsEachKeyOnceAcrossThreads() throws Exception {
        LoadingCache<Integer, Integer> squares = CacheBuilder.newBuilder().recordStats().softValues().build(CacheLoader.from(n -> n * n));
        ListeningExecutorService pool = MoreExecutors.listeningDecorator(Executors.newFixedThreadPool(4));
        List<ListenableFuture<Integer>> futures = new ArrayList<>();
        for (int i = 0; i < 200; i++) { int key = i % 20; futures.add(pool.submit(() -> squares.get(key))); }
        assertEquals(24_700, Futures.allAsList(futures).get().stream().mapToInt(n -> n).sum());
        assertEquals(20, squares.stats().loadCount());
        pool.shutdown();
    }

    @Test public void reflects() throws Exception {
        EventBus bus = new EventBus();
        bus.register(this);
        for (Object event : Arrays.asList(1, "two", 3.0)) bus.post(event);
        assertEquals(Arrays.asList(1, 3.0), heard);
        System.out.println(new TypeToken<HashMap<String, int[]>>() { }.resolveType(Map.class.getMethod("entrySet").getGenericReturnType()));
    }
}
