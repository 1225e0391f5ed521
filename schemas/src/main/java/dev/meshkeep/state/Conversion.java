package dev.meshkeep.state;

/** Rewrites a value of one shape in another. It is exact, or it throws a {@link StateException}. */
final class Conversion {
    /** Reads one value and writes it. */
    interface Step {
        void run(StateReader in, StateWriter out);
    }

    final Fit fit;
    final Step step;

    Conversion(Fit fit, Step step) {
        this.fit = fit;
        this.step = step;
    }

    static Conversion never(String reason) {
        return new Conversion(Fit.never(reason), (in, out) -> {
            throw new StateException(reason);
        });
    }

    byte[] apply(byte[] value) {
        StateReader in = new StateReader(value);
        StateWriter out = new StateWriter();
        step.run(in, out);
        in.expectEnd();
        return out.toByteArray();
    }
}
