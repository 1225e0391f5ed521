package dev.meshkeep.query;

/** How a {@link Condition} compares a field with a value. */
public enum Operator {
    EQUAL_TO("="),
    NOT_EQUAL_TO("!="),
    LESS_THAN("<"),
    AT_MOST("<="),
    GREATER_THAN(">"),
    AT_LEAST(">="),
    /** The text has this part, in any letter case. */
    CONTAINS("~"),
    STARTS_WITH("^="),
    /** It equals one of several values. */
    ONE_OF(" in ");

    private final String symbol;

    Operator(String symbol) {
        this.symbol = symbol;
    }

    /** How a condition's text spells it. */
    public String symbol() {
        return symbol;
    }
}
