package dev.meshkeep.query;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.meshkeep.schemas.Limits;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A test of one field. A value is text that the field's own type gives a meaning to, so a 64-bit number stays exact.
 *
 * @param field such as {@code gold}, {@code stats.level}, or {@code .name} for one of the record's own
 * @param values one, or several for {@link Operator#ONE_OF}. With none, {@code =} finds the entities that have no value,
 *     and {@code !=} those that have.
 */
public record Condition(String field, Operator operator, List<String> values) {
    public static final int MAX_VALUES = 1_000;
    private static final int MAX_VALUE_CHARS = 1_024;
    private static final Pattern TEXT = Pattern.compile("(?s)(.+?)(!=|<=|>=|\\^=|==?|<|>|~| in )(.*)");
    private static final ObjectReader JSON = new ObjectMapper().reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    public Condition {
        if (field == null || operator == null)
            throw new IllegalArgumentException("a condition needs a field and an operator");
        Limits.checkKey("field", field);
        // A condition whose values were forgotten must not come to mean "has none".
        if (values == null)
            throw new IllegalArgumentException("the condition on %s needs values; [] stands for null".formatted(field));
        values = EntityQuery.bounded("values", values, MAX_VALUES);
        boolean takesNone = operator == Operator.EQUAL_TO || operator == Operator.NOT_EQUAL_TO;
        if (operator != Operator.ONE_OF && values.size() != 1 && !(takesNone && values.isEmpty()))
            throw new IllegalArgumentException(
                    "%s%s takes one value, and not null".formatted(field, operator.symbol()));
        if (values.stream().anyMatch(value -> value.length() > MAX_VALUE_CHARS))
            throw new IllegalArgumentException(
                    "a value for %s is over the limit of %d characters".formatted(field, MAX_VALUE_CHARS));
    }

    /** The value is a number, text, boolean, enum constant or UUID; null; or a collection for {@link Operator#ONE_OF}. */
    public static Condition of(String field, Operator operator, @Nullable Object value) {
        Stream<?> values = value instanceof Collection<?> many ? many.stream() : Stream.ofNullable(value);
        return new Condition(
                field,
                operator,
                values.map(one -> one instanceof Enum<?> constant ? constant.name() : one.toString())
                        .toList());
    }

    /**
     * Reads what a person typed: {@code level>=10}, {@code guild=null}, {@code name="null"} or {@code class in mage,rogue}.
     * For a player's text use {@link #of}, which gives no character a meaning.
     */
    public static Condition parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "'%s' is no condition; write a field, one of = != < <= > >= ~ ^= in, and a value, such as level>=10"
                            .formatted(text));
        }
        String symbol = parts.group(2).replace("==", "=");
        Operator operator = Stream.of(Operator.values())
                .filter(it -> it.symbol().equals(symbol))
                .findFirst()
                .orElseThrow();
        return new Condition(
                parts.group(1).strip(), operator, valuesOf(parts.group(3).strip(), operator == Operator.ONE_OF));
    }

    private static List<String> valuesOf(String text, boolean several) {
        try {
            if (several && text.startsWith("[")) return Arrays.asList(JSON.readValue(text, String[].class));
            if (several)
                return Stream.of(text.split(",", -1)).map(String::strip).toList();
            if (text.startsWith("\"")) return List.of(JSON.readValue(text, String.class));
            return text.equals("null") ? List.of() : List.of(text);
        } catch (IOException e) {
            throw new IllegalArgumentException("%s starts like JSON, and is none".formatted(text), e);
        }
    }
}
