package dev.meshkeep.ops.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.server.settings.Kinds;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Times as operators type and read them. */
final class Times implements ITypeConverter<Long> {
    static final String HELP = "2031-05-04T12:00:00Z or with another offset, '10m ago', now, or Unix milliseconds.";

    @Override
    public Long convert(String typed) {
        String text = typed.strip().toLowerCase(Locale.ROOT);
        try {
            if (text.equals("now")) return System.currentTimeMillis();
            if (text.matches("\\d{13}")) return Long.parseLong(text);
            if (text.endsWith("ago")) {
                String span = text.substring(0, text.length() - "ago".length()).strip();
                return System.currentTimeMillis()
                        - Kinds.DURATION.parser().apply(span).toMillis();
            }
            String iso = text.replaceFirst("^(\\d{4}-\\d\\d-\\d\\d) ", "$1t")
                    .replace("utc", "z")
                    .replace(" ", "");
            return OffsetDateTime.parse(iso).toInstant().toEpochMilli();
        } catch (DateTimeParseException | IllegalArgumentException | ArithmeticException e) {
            boolean lacksZone = text.matches("\\d{4}-\\d\\d-\\d\\d[t ][\\d:.]+");
            throw new TypeConversionException(
                    lacksZone
                            ? "'%s' has no time zone; add Z for UTC, or an offset such as +02:00".formatted(typed)
                            : "'%s' is no time; write %s".formatted(typed, HELP.replaceFirst("\\.$", "")));
        }
    }

    static String show(JsonNode unixMs) {
        return Instant.ofEpochMilli(unixMs.asLong()).toString();
    }
}
