package dev.meshkeep.orchestrator.planner;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What the game tells the planner about a container, written as {@code x2,group=keep,seam=0.5,dedicated}.
 *
 * @param cost multiplies the container's load
 * @param group containers with the same name here are dealt as one; empty for none
 * @param seam from 0 to 1, how dear a cut beside this container is; a cut pays the smaller value of its two sides
 * @param dedicated whether the container gets a worker to itself
 */
public record Hint(double cost, String group, double seam, boolean dedicated) {
    public static final int MAX_LENGTH = 1024;

    /** Short enough that {@link #toString} fits in {@link #MAX_LENGTH} beside two numbers of any length. */
    private static final int MAX_GROUP_LENGTH = 256;

    private static final Pattern MISSING_COMMA = Pattern.compile("(?i)\\s(dedicated|x[0-9.]+)(\\s|$)");

    public static final Hint NONE = new Hint(1, "", 0, false);

    public Hint {
        if (!(cost > 0 && cost <= 1e6)) {
            throw new IllegalArgumentException("the cost factor must be over 0 and at most 1000000");
        }
        if (!(seam >= 0 && seam <= 1)) {
            throw new IllegalArgumentException("seam must be from 0 to 1");
        }
        if (group.length() > MAX_GROUP_LENGTH) {
            throw new IllegalArgumentException("a group's name has at most " + MAX_GROUP_LENGTH + " characters");
        }
        if (MISSING_COMMA.matcher(group).find()) {
            throw new IllegalArgumentException("the group's name runs into another hint; separate hints with commas");
        }
        if (group.codePoints().anyMatch(Hint::isForbiddenInGroup)) {
            throw new IllegalArgumentException(
                    "a group's name cannot hold '=', ';', ',' or control characters; separate hints with commas");
        }
    }

    private static boolean isForbiddenInGroup(int c) {
        return ",=;".indexOf(c) >= 0 || Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE;
    }

    /**
     * Reads a hint. Blank text is {@link #NONE}.
     *
     * @throws IllegalArgumentException naming the part that is wrong
     */
    public static Hint parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("a hint has at most " + MAX_LENGTH + " characters");
        }
        Hint hint = NONE;
        Set<String> seen = new HashSet<>();
        for (String part : text.split(",", -1)) {
            try {
                hint = part.isBlank() ? hint : hint.with(part.strip(), seen);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("bad hint \"%s\": %s".formatted(part.strip(), e.getMessage()), e);
            }
        }
        return hint;
    }

    private Hint with(String part, Set<String> seen) {
        int equals = part.indexOf('=');
        String name = (equals < 0 ? part : part.substring(0, equals)).strip().toLowerCase(Locale.ROOT);
        String value = equals < 0 ? "" : part.substring(equals + 1).strip();
        if (equals < 0 && name.startsWith("x")) {
            value = name.substring(1).strip();
            name = "cost";
        }
        if (!seen.add(name)) {
            throw new IllegalArgumentException(name + " is given twice");
        }
        return switch (name + (value.isEmpty() ? "" : "=")) {
            case "cost=" -> new Hint(number(value), group, seam, dedicated);
            case "group=" -> new Hint(cost, value, seam, dedicated);
            case "seam=" -> new Hint(cost, group, number(value), dedicated);
            case "dedicated" -> new Hint(cost, group, seam, true);
            default ->
                throw new IllegalArgumentException(
                        "expected x<factor>, cost=<factor>, group=<name>, seam=<0 to 1> or dedicated");
        };
    }

    private static double number(String text) {
        try {
            // Adding zero turns -0.0 into 0.0.
            return new BigDecimal(text).doubleValue() + 0.0;
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("\"" + text + "\" is not a number such as 2 or 0.5", e);
        }
    }

    /** The text that {@link #parse} reads back; empty for {@link #NONE}. */
    @Override
    public String toString() {
        List<String> parts = new ArrayList<>();
        if (cost != 1) parts.add("x" + plain(cost));
        if (!group.isEmpty()) parts.add("group=" + group);
        if (seam != 0) parts.add("seam=" + plain(seam));
        if (dedicated) parts.add("dedicated");
        return String.join(",", parts);
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}
