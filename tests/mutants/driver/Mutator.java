import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Damages a class file. It picks a kind of part first, so that small parts get their share. */
final class Mutator {
    private enum Part { VERSION, POOL, TEXT, FLAGS, STRUCTURE, LIMITS, CODE, HANDLERS, STACK_MAP, ATTRIBUTE }

    private static final Part[] CHANCES = {
        Part.VERSION, Part.POOL, Part.POOL, Part.TEXT, Part.TEXT, Part.FLAGS, Part.STRUCTURE, Part.LIMITS,
        Part.HANDLERS, Part.STACK_MAP, Part.STACK_MAP, Part.ATTRIBUTE,
        Part.CODE, Part.CODE, Part.CODE, Part.CODE, Part.CODE, Part.CODE,
    };
    private static final String PUNCTUATION = "[L;/().<>IJDVZ$a1\0\u00c0";

    private final byte[] original;
    private final ByteBuffer input;
    private final Map<Part, List<Integer>> offsets = new EnumMap<>(Part.class);
    private final byte[] tags;
    private final String[] texts;

    Mutator(byte[] original) {
        this.original = original;
        input = ByteBuffer.wrap(original);
        take(Part.STRUCTURE, 4);
        take(Part.VERSION, 4);
        tags = new byte[take(Part.STRUCTURE, 2)];
        texts = new String[tags.length];
        for (int index = 1; index < tags.length; index++) {
            int tag = tags[index] = (byte) take(Part.POOL, 1);
            if (tag == 1) {
                int length = take(Part.STRUCTURE, 2);
                texts[index] = new String(original, input.position(), length, StandardCharsets.ISO_8859_1);
                take(Part.TEXT, length);
            } else {
                take(Part.POOL, tag == 7 || tag == 8 || tag == 16 ? 2 : tag == 15 ? 3 : tag == 5 || tag == 6 ? 8 : 4);
                if (tag == 5 || tag == 6) index++;
            }
        }
        take(Part.FLAGS, 2);
        take(Part.STRUCTURE, 4);
        take(Part.STRUCTURE, 2 * take(Part.STRUCTURE, 2));
        for (int table = 0; table < 2; table++) {
            for (int members = take(Part.STRUCTURE, 2); members > 0; members--) {
                take(Part.FLAGS, 2);
                take(Part.STRUCTURE, 4);
                attributes();
            }
        }
        attributes();
    }

    private void attributes() {
        for (int count = take(Part.STRUCTURE, 2); count > 0; count--) {
            String name = texts[take(Part.STRUCTURE, 2)];
            int length = take(Part.STRUCTURE, 4);
            if (name.equals("Code")) {
                take(Part.LIMITS, 4);
                take(Part.CODE, take(Part.STRUCTURE, 4));
                take(Part.HANDLERS, 8 * take(Part.STRUCTURE, 2));
                attributes();
            } else {
                take(name.equals("StackMapTable") ? Part.STACK_MAP : Part.ATTRIBUTE, length);
            }
        }
    }

    /** Notes the next bytes as belonging to a part, and returns them as a number. */
    private int take(Part part, int length) {
        int value = 0;
        for (int i = 0; i < length; i++) {
            if (!offsets.containsKey(part)) offsets.put(part, new ArrayList<Integer>());
            offsets.get(part).add(input.position());
            value = value << 8 | input.get() & 0xff;
        }
        return value;
    }

    /** Returns a damaged copy, and says in {@code log} what was done to it. */
    byte[] mutate(Random random, StringBuilder log) {
        byte[] bytes = original.clone();
        do {
            Part part = CHANCES[random.nextInt(CHANCES.length)];
            if (!offsets.containsKey(part)) part = Part.CODE;
            List<Integer> candidates = offsets.get(part);
            int offset = candidates.get(random.nextInt(candidates.size()));
            boolean retargets = part != Part.TEXT && random.nextInt(3) == 0;
            for (int tries = 0; retargets && tries < 20 && !looksLikeIndex(offset); tries++) {
                offset = candidates.get(random.nextInt(candidates.size()));
            }
            int old = bytes[offset] & 0xff;
            retargets &= looksLikeIndex(offset);
            bytes[offset] = (byte) (retargets ? sameKind(original[offset] & 0xff, random) : change(part, old, random));
            log.append(' ').append(part).append('@').append(offset);
            log.append(':').append(old).append('>').append(bytes[offset] & 0xff);
        } while (random.nextInt(6) == 0);
        if (random.nextInt(100) > 0) return bytes;
        log.append(" resized");
        return Arrays.copyOf(bytes, random.nextInt(bytes.length + bytes.length / 4));
    }

    private boolean looksLikeIndex(int offset) {
        int index = original[offset] & 0xff;
        return offset > 0 && original[offset - 1] == 0 && index < tags.length && tags[index] != 0;
    }

    /** Another constant of the same kind gets past the format checks, and on to the verifier. */
    private int sameKind(int index, Random random) {
        while (true) {
            int other = random.nextInt(Math.min(tags.length, 256));
            if (tags[other] == tags[index]) return other;
        }
    }

    private static int change(Part part, int old, Random random) {
        if (part == Part.TEXT) return PUNCTUATION.charAt(random.nextInt(PUNCTUATION.length()));
        switch (part == Part.FLAGS ? 0 : random.nextInt(4)) {
            case 0: return old ^ 1 << random.nextInt(8);
            case 1: return old + (random.nextBoolean() ? 1 : -1);
            case 2: return old + random.nextInt(11) - 5;
            default: return random.nextInt(part == Part.CODE ? 203 : part == Part.STACK_MAP && old < 9 ? 9 : 256);
        }
    }
}
