package dev.meshkeep.server.settings;

import dev.meshkeep.checkpoint.postgres.DatabaseUrl;
import dev.meshkeep.server.settings.Setting.Kind;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The types of value that settings have. */
public final class Kinds {
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?) *([a-z]*)");
    private static final Map<String, Long> MILLISECONDS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final Map<String, Long> BYTES = Map.of(
            "",
            1L,
            "b",
            1L,
            "kb",
            1_000L,
            "mb",
            1_000_000L,
            "gb",
            1_000_000_000L,
            "tb",
            1_000_000_000_000L,
            "kib",
            1L << 10,
            "mib",
            1L << 20,
            "gib",
            1L << 30,
            "tib",
            1L << 40);

    static final Kind<String> TEXT = new Kind<>("TEXT", text -> text);
    static final Kind<List<String>> LIST = new Kind<>("A,B", Kinds::split);
    static final Kind<Path> PATH = new Kind<>(
            "PATH",
            text -> Path.of(text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text));
    static final Kind<Integer> PORT = integer(0, 65_535);
    public static final Kind<Duration> DURATION = duration("0", "3650d");
    static final Kind<Long> SIZE = size("0", "1024TiB");
    public static final Kind<Boolean> SWITCH = new Kind<>("true|false", text -> switch (text.toLowerCase(Locale.ROOT)) {
        case "true", "yes", "on", "1" -> true;
        case "false", "no", "off", "0" -> false;
        default -> throw new IllegalArgumentException("true or false");
    });
    static final Kind<URI> URL = new Kind<>("URL", text -> {
        require(
                text.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?"),
                "an address such as https://host:8081, with no password");
        return URI.create(text.replaceAll("/+$", ""));
    });

    /** Gives the JDBC form, whichever was written. */
    static final Kind<String> DATABASE = new Kind<>("URL", text -> {
        try {
            return DatabaseUrl.jdbc(text);
        } catch (IllegalArgumentException malformed) {
            throw new IllegalArgumentException("an address such as postgres://user:password@host:5432/name", malformed);
        }
    });

    private Kinds() {}

    static Kind<Integer> integer(int least, int most) {
        return new Kind<>("N", text -> {
            long number = text.matches("-?\\d{1,10}") ? Long.parseLong(text) : Long.MIN_VALUE;
            require(number >= least && number <= most, "a whole number from %d to %d".formatted(least, most));
            return (int) number;
        });
    }

    static Kind<Duration> duration(String least, String most) {
        String expected = "a time from %s to %s with its unit: ms, s, m, h or d".formatted(least, most);
        return new Kind<>("TIME", text -> Duration.ofMillis(within(text, least, most, MILLISECONDS, expected)));
    }

    static Kind<Long> size(String least, String most) {
        String expected = "a size from %s to %s, in bytes or with a unit such as MiB or GB".formatted(least, most);
        return new Kind<>("SIZE", text -> within(text, least, most, BYTES, expected));
    }

    static Kind<String> oneOf(String... words) {
        return new Kind<>(String.join("|", words), text -> {
            String word = text.toLowerCase(Locale.ROOT);
            require(List.of(words).contains(word), "one of " + String.join(", ", words));
            return word;
        });
    }

    static Kind<Set<String>> someOf(String... words) {
        return new Kind<>("A,B", text -> {
            List<String> chosen = split(text.toLowerCase(Locale.ROOT));
            require(!chosen.isEmpty() && List.of(words).containsAll(chosen), "some of " + String.join(",", words));
            return Set.copyOf(chosen);
        });
    }

    private static long within(String text, String least, String most, Map<String, Long> units, String expected) {
        BigDecimal value = quantity(text, units, expected);
        require(
                value.compareTo(quantity(least, units, expected)) >= 0
                        && value.compareTo(quantity(most, units, expected)) <= 0,
                expected);
        return value.longValue();
    }

    private static BigDecimal quantity(String text, Map<String, Long> units, String expected) {
        Matcher parts = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
        require(parts.matches() && (units.containsKey(parts.group(2)) || text.equals("0")), expected);
        return new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(units.getOrDefault(parts.group(2), 1L)));
    }

    private static List<String> split(String text) {
        return Arrays.stream(text.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private static void require(boolean holds, String expected) {
        if (!holds) {
            throw new IllegalArgumentException(expected);
        }
    }
}
