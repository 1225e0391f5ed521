package dev.meshkeep.ops.doctor;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The outcome of one check. */
record Finding(String check, Verdict verdict, String detail) {
    enum Verdict {
        OK,
        /** The mesh runs, with less safety than it could have. */
        WARNING,
        /** The mesh cannot run like this, or cannot keep a guarantee. */
        PROBLEM;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Finding ok(String check, String detail) {
        return new Finding(check, Verdict.OK, detail);
    }

    static Finding warning(String check, String detail) {
        return new Finding(check, Verdict.WARNING, detail);
    }

    static Finding problem(String check, String detail) {
        return new Finding(check, Verdict.PROBLEM, detail);
    }
}
