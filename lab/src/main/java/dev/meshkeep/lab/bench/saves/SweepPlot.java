package dev.meshkeep.lab.bench.saves;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws each workload's rates against their p99, side by side, as SVG. */
final class SweepPlot {
    private static final int PANEL = 430;
    private static final int LEFT = 60;
    private static final int TOP = 40;
    private static final int WIDTH = 350;
    private static final int HEIGHT = 260;
    private static final int DECADES = 4;
    private static final long RATE_STEP = 50_000;
    private static final List<String> COLOURS = List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7");

    private final StringBuilder svg = new StringBuilder();
    private final long topRate;

    private SweepPlot(long highestRate) {
        topRate = (highestRate / RATE_STEP + 1) * RATE_STEP;
    }

    static String of(Map<String, Map<String, Sweep>> workloads) {
        SweepPlot plot = new SweepPlot(workloads.values().stream()
                .flatMap(sides -> sides.values().stream())
                .flatMap(sweep -> sweep.curve().stream())
                .mapToLong(point -> point.figures().savesPerSecond())
                .reduce(0, Math::max));
        plot.add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='380' font-family='sans-serif' font-size='12'>",
                PANEL * workloads.size());
        plot.add("<rect width='100%%' height='100%%' fill='white'/>");
        int panels = 0;
        for (Map.Entry<String, Map<String, Sweep>> workload : workloads.entrySet()) {
            plot.add("<g transform='translate(%d %d)'>", LEFT + PANEL * panels++, TOP);
            plot.axes(workload.getKey());
            plot.curves(workload.getValue());
            plot.add("</g>");
        }
        plot.add("</svg>");
        return plot.svg.toString();
    }

    private void axes(String workload) {
        add("<text y='-16' font-weight='bold'>%s: saves a second</text>", workload);
        for (long rate = 0; rate <= topRate; rate += RATE_STEP) {
            add("<path d='M0 %dh%d' stroke='#ddd'/>", y(rate), WIDTH);
            add("<text x='-6' y='%d' text-anchor='end'>%,d</text>", y(rate) + 4, rate);
        }
        for (int ms = 1; ms <= 1_000; ms *= 10) {
            add("<path d='M%d 0v%d' stroke='%s'/>", x(ms), HEIGHT, ms == Sweep.LIMIT_P99_MS ? "#555" : "#ddd");
            add("<text x='%d' y='%d' text-anchor='middle'>%d ms</text>", x(ms), HEIGHT + 16, ms);
        }
        add("<text y='%d'>p99</text>", HEIGHT + 16);
    }

    private void curves(Map<String, Sweep> sides) {
        int index = 0;
        for (Map.Entry<String, Sweep> side : sides.entrySet()) {
            String colour = COLOURS.get(index);
            List<String> points = new ArrayList<>();
            for (Sweep.Point point : side.getValue().curve()) {
                int x = x(point.figures().p99Ms());
                int y = y(point.figures().savesPerSecond());
                points.add(x + "," + y);
                add("<circle cx='%d' cy='%d' r='3' fill='%s'/>", x, y, colour);
            }
            add("<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>", String.join(" ", points), colour);
            add(
                    "<text x='%d' y='%d' fill='%s'>%s</text>",
                    index % 2 * 170, HEIGHT + 42 + index / 2 * 18, colour, side.getKey());
            index++;
        }
    }

    /** From a tenth of a millisecond to a second. */
    private static int x(double ms) {
        return (int) (WIDTH * Math.max(0, Math.min(1, (1 + Math.log10(ms)) / DECADES)));
    }

    private int y(long rate) {
        return (int) (HEIGHT - HEIGHT * rate / topRate);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String pattern, Object... values) {
        svg.append(String.format(Locale.ROOT, pattern, values)).append('\n');
    }
}
