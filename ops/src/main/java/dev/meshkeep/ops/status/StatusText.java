package dev.meshkeep.ops.status;

import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.cli.Table;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** {@code /api/state} for a terminal. */
final class StatusText {
    private static final int MAX_ROWS = 5;

    private final PrintWriter out;

    StatusText(PrintWriter out) {
        this.out = out;
    }

    void print(JsonNode state) {
        health(state.path("health"));
        line("Mesh", mesh(state));
        line("Containers", containers(state.path("containerStates")) + onSilentWorkers(state.path("workers")));
        line("Store", store(state.path("persistence")));
        if (state.has("cache")) line("Cache", cache(state.path("cache")));
        line("Autoscaler", scale(state.path("scale")));
        out.println();
        workers(state.path("workers"));
        list(
                "PARKED, until `meshkeep unpark` or a new build",
                state.path("parked"),
                row -> text(row, "container") + ": " + text(row, "reason"));
        list(
                "SET ASIDE, until `meshkeep release`",
                state.at("/setAside/entities"),
                row -> format("%s in %s: %s", text(row, "key"), text(row, "container"), text(row, "reason")));
        JsonNode cohesion = state.path("cohesion");
        list(
                "Pins",
                cohesion.path("pins"),
                row -> text(row, "container") + " to " + text(row, "worker") + waiting(row));
        list("Groups by hint", cohesion.path("hintGroups"), row -> text(row, "group") + " " + where(row));
        list(
                "Saturated",
                state.at("/assignment/saturated"),
                row -> format(
                        "%s on %s at %s (%s): %s",
                        text(row, "container"),
                        text(row, "worker"),
                        percent(row.path("utilization")),
                        text(row, "cause"),
                        text(row, "reason")));
        list(
                "Latest moves",
                state.at("/assignment/moves"),
                row -> format(
                        "%s from %s to %s: %s",
                        text(row, "container"), text(row, "from"), text(row, "to"), text(row, "reason")));
        list(
                "Holds",
                cohesion.path("holds"),
                row -> format(
                        "%s on %s, %.1f s left",
                        text(row, "container"),
                        text(row, "worker"),
                        row.path("seconds").asDouble()));
        list(
                "Groups",
                cohesion.path("groups"),
                row -> format("%s: %s members %s", text(row, "group"), text(row, "members"), where(row)));
        list("Too big for a worker", cohesion.path("unsplittable"), row -> text(row, "reason"));
        list(
                "Portal links",
                cohesion.path("portals"),
                row -> format("%s: %s %s", text(row, "name"), text(row, "state"), where(row)));
    }

    private void health(JsonNode health) {
        if (health.isMissingNode()) return;
        line(text(health, "level").toUpperCase(Locale.ROOT), text(health, "reason"));
        health.path("problems").valueStream().skip(1).forEach(problem -> line("", text(problem, "text")));
    }

    private static String onSilentWorkers(JsonNode workers) {
        long count = workers.valueStream()
                .filter(worker -> text(worker, "state").equals("silent"))
                .mapToLong(worker -> worker.path("containerCount").asLong())
                .sum();
        return count == 0 ? "" : format("; %,d of them on silent workers", count);
    }

    private static String waiting(JsonNode order) {
        return text(order, "waitsFor").isEmpty() ? "" : " waits for " + text(order, "waitsFor");
    }

    private static String mesh(JsonNode state) {
        String name = text(state, "mesh");
        if (!state.path("connected").asBoolean()) return name + ": NOT CURRENT, since no orchestrator is heard to lead";
        return name + ", led by " + state.at("/orchestrator/leader").asText()
                + (state.at("/orchestrator/clearing").asBoolean() ? ", being cleared" : "");
    }

    private static String containers(JsonNode counts) {
        return counts.isEmpty()
                ? "none"
                : counts.propertyStream()
                        .map(count -> format("%,d %s", count.getValue().asLong(), count.getKey()))
                        .collect(Collectors.joining(", "));
    }

    private static String store(JsonNode store) {
        String line = text(store, "backend")
                + (store.path("connected").asBoolean()
                        ? ", connected"
                        : ", NOT CONNECTED (" + text(store, "reason") + ")");
        if (store.hasNonNull("entities"))
            line += format(", %,d entities", store.path("entities").asLong());
        if (!store.hasNonNull("here")) return line;
        JsonNode here = store.path("here");
        String share = here.path("partitions").equals(store.path("partitions"))
                ? ""
                : format(" (in %s of %s partitions)", text(here, "partitions"), text(store, "partitions"));
        return line
                + format(
                        "; %,.0f saves/s, lag %,d, %,d refused, %,d quarantined%s",
                        here.path("versionsPerSecond").asDouble(),
                        here.path("lag").asLong(),
                        here.path("refusals").asLong(),
                        here.path("quarantined").asLong(),
                        share);
    }

    private static String cache(JsonNode cache) {
        return format(
                "%,d objects in %,.1f MiB; %,d hits, %,d misses",
                cache.path("objects").asLong(),
                cache.path("bytes").asDouble() / (1 << 20),
                cache.path("hits").asLong(),
                cache.path("misses").asLong());
    }

    private static String scale(JsonNode scale) {
        if (!text(scale, "blockedBy").isEmpty())
            return format(
                    "blocked by %s (%s): %s",
                    text(scale, "blockedBy"), text(scale, "blockedCause"), text(scale, "blockedReason"));
        String action = text(scale, "action");
        String idle = text(scale, "status").equals("limit") ? "AT ITS LIMIT" : "no change";
        return (action.equals("none") ? idle : action + " to " + text(scale, "desiredWorkers")) + "; "
                + text(scale, "reason");
    }

    private void workers(JsonNode workers) {
        if (workers.isEmpty()) {
            out.println("No worker has joined.");
            return;
        }
        Table table = new Table("WORKER", "STATE", "LOAD", "CONTAINERS", "ENTITIES", "OLDEST UNSAVED", "HEARD");
        for (JsonNode worker : workers) {
            boolean alive =
                    worker.path("alive").asBoolean() && !text(worker, "state").equals("silent");
            table.row(
                    text(worker, "id"),
                    text(worker, "state"),
                    percent(worker.path("utilization")),
                    text(worker, "containerCount"),
                    alive ? text(worker, "entities") : "-",
                    alive ? format("%.2f s", worker.path("oldestDirtySeconds").asDouble()) : "-",
                    format(
                            "%s%.1f s ago",
                            worker.path("heard").asBoolean(true) ? "" : "over ",
                            worker.path("heartbeatAgeSeconds").asDouble()));
        }
        table.print(out);
        workers.valueStream()
                .filter(worker -> !waiting(worker).isEmpty())
                .forEach(
                        worker -> out.println(Table.printable("The drain of " + text(worker, "id") + waiting(worker))));
    }

    private void list(String title, JsonNode rows, Function<JsonNode, String> describe) {
        if (rows.isEmpty()) return;
        out.println();
        out.println(title + (rows.size() > MAX_ROWS ? format(" (%d of %d)", MAX_ROWS, rows.size()) : ""));
        rows.valueStream().limit(MAX_ROWS).forEach(row -> out.println("  " + Table.printable(describe.apply(row))));
    }

    private void line(String label, String value) {
        out.println(format("%-12s%s", label, Table.printable(value)));
    }

    private static String where(JsonNode row) {
        return (row.path("split").asBoolean() ? "SPLIT between " : "on ")
                + row.path("workers").valueStream().map(JsonNode::asText).collect(Collectors.joining(", "));
    }

    private static String percent(JsonNode utilization) {
        return utilization.isNumber() ? format("%.0f%%", utilization.asDouble() * 100) : "-";
    }

    private static String text(JsonNode row, String field) {
        return row.path(field).asText();
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
