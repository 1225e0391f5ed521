package dev.meshkeep.state;

/** Whether one schema or shape can read what another wrote. */
public record Fit(Degree degree, String reason) {
    public static final Fit ALWAYS = new Fit(Degree.ALWAYS, "");

    /** From the best to the worst. */
    public enum Degree {
        ALWAYS,
        /** Only those values that lose nothing by it, such as a long that fits an int. */
        SOMETIMES,
        NEVER
    }

    public static Fit never(String reason) {
        return new Fit(Degree.NEVER, reason);
    }

    static Fit sometimes(String reason) {
        return new Fit(Degree.SOMETIMES, reason);
    }

    public boolean isAlways() {
        return degree == Degree.ALWAYS;
    }

    public Fit worse(Fit other) {
        return other.degree.compareTo(degree) > 0 ? other : this;
    }
}
