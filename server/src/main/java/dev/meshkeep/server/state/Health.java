package dev.meshkeep.server.state;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.meshkeep.checkpoint.postgres.ProjectionWatch;
import dev.meshkeep.orchestrator.mesh.MeshView;
import dev.meshkeep.orchestrator.mesh.MeshView.SetAsideRow;
import dev.meshkeep.orchestrator.mesh.MeshView.WorkerRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the mesh is, in a word and a sentence.
 *
 * @param reason the gravest problem, if there is any
 * @param problems all of them, the gravest first
 */
public record Health(Level level, String reason, List<Problem> problems) {
    public enum Level {
        /** Nobody can play, or nothing is saved. */
        DOWN,
        DEGRADED,
        HEALTHY;

        @JsonValue
        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Something that is wrong, with the dashboard's view that tells more. */
    public record Problem(Level level, String text, String view) {}

    private static final double MAX_UNSAVED_SECONDS = 5;
    private static final int NAMED = 3;

    /** @param cards the other members of the state */
    static Health of(boolean connected, MeshView mesh, Collection<?> cards) {
        List<Problem> problems = new ArrayList<>();
        if (!connected) {
            problems.add(new Problem(
                    Level.DOWN, "No orchestrator is heard to lead, so all else may be out of date", "workers"));
        }
        cards.forEach(card -> ofCard(card, problems));
        ofWorkers(mesh, problems);
        ofContainers(mesh, problems);
        ofLoad(mesh, problems);
        ofGroups(mesh, problems);
        problems.sort(Comparator.comparing(Problem::level));
        if (!problems.isEmpty()) return new Health(problems.get(0).level, problems.get(0).text, problems);
        String reason = mesh.workers().stream().anyMatch(WorkerRow::alive)
                ? "Every worker is heard and keeps up, and every container has one"
                : "No worker runs, and no container needs one";
        return new Health(Level.HEALTHY, reason, problems);
    }

    private static void ofCard(Object card, List<Problem> problems) {
        if (card instanceof PersistenceCard.Facts store && !store.connected())
            problems.add(new Problem(Level.DOWN, "The store does not answer: " + store.reason(), "overview"));
        if (card instanceof ProjectionWatch.Status copy && !copy.problem().isEmpty())
            problems.add(degraded("PostgreSQL is %s: %s".formatted(copy.state(), copy.problem()), "overview"));
        if (card instanceof SetAsideCard.Facts aside) {
            note(aside.entities().stream().map(SetAsideRow::key), "set aside, and out of play", "stuck", problems);
        }
    }

    private static void ofWorkers(MeshView mesh, List<Problem> problems) {
        List<WorkerRow> alive = mesh.workers().stream().filter(WorkerRow::alive).toList();
        if (heard(mesh).findAny().isEmpty()
                && !(alive.isEmpty() && mesh.containerStates().isEmpty())) {
            String text = alive.isEmpty() ? "No worker runs" : "No worker is heard";
            problems.add(new Problem(Level.DOWN, text + ", so nothing is simulated", "workers"));
        }
        note(inState(mesh, "silent"), "silent", "workers", problems);
        note(inState(mesh, "dying"), "being fenced", "workers", problems);
        note(inState(mesh, "refused"), "refused, for a build that cannot read the world", "workers", problems);
        note(
                heard(mesh)
                        .filter(worker -> worker.oldestDirtySeconds() > MAX_UNSAVED_SECONDS)
                        .map(WorkerRow::id),
                "over %.0f s behind with saving".formatted(MAX_UNSAVED_SECONDS),
                "workers",
                problems);
    }

    private static void ofContainers(MeshView mesh, List<Problem> problems) {
        if (mesh.clearing()) problems.add(degraded("The world is being cleared", "timeline"));
        note(mesh.parked().stream().map(MeshView.ParkedRow::container), "parked, and not simulated", "stuck", problems);
        int lost = Stream.of("unowned", "recovering")
                .mapToInt(state -> mesh.containerStates().getOrDefault(state, 0))
                .sum();
        if (lost > 0)
            problems.add(
                    degraded(lost + (lost == 1 ? " container has" : " containers have") + " no worker", "overview"));
    }

    private static void ofGroups(MeshView mesh, List<Problem> problems) {
        note(
                mesh.cohesion().groups().stream()
                        .filter(MeshView.GroupRow::split)
                        .map(group -> "Group " + group.group()),
                "split between workers",
                "plan",
                problems);
    }

    private static void ofLoad(MeshView mesh, List<Problem> problems) {
        MeshView.ScaleCard scale = mesh.scale();
        double peak = heard(mesh).mapToDouble(Health::loadOf).max().orElse(0);
        note(
                heard(mesh).filter(worker -> loadOf(worker) > 1).map(WorkerRow::id),
                "overloaded, at up to %.0f%% of a tick".formatted(peak * 100),
                "plan",
                problems);
        if (scale.status().equals("limit"))
            problems.add(degraded("The mesh is too busy, and has as many workers as scale.max-workers allows", "plan"));
        if (scale.status().equals("blocked"))
            problems.add(degraded(
                    "More workers would not help, because of %s (%s)"
                            .formatted(scale.blockedBy(), scale.blockedCause()),
                    "plan"));
        long running = mesh.workers().stream().filter(WorkerRow::alive).count();
        if (running > 0 && running < scale.desiredWorkers() && scale.status().equals("grow"))
            problems.add(degraded(
                    "The mesh needs %d workers, and has %d".formatted(scale.desiredWorkers(), running), "plan"));
    }

    private static double loadOf(WorkerRow worker) {
        return Objects.requireNonNullElse(worker.utilization(), 0.0);
    }

    private static Stream<WorkerRow> heard(MeshView mesh) {
        return mesh.workers().stream()
                .filter(worker -> worker.alive() && !worker.state().equals("silent"));
    }

    private static Stream<String> inState(MeshView mesh, String state) {
        return mesh.workers().stream()
                .filter(worker -> worker.state().equals(state))
                .map(WorkerRow::id);
    }

    /** Says that some are in a bad way, if any is. */
    private static void note(Stream<String> subjects, String predicate, String view, List<Problem> problems) {
        List<String> all = subjects.toList();
        if (all.isEmpty()) return;
        String who = all.stream().limit(NAMED).collect(Collectors.joining(", "))
                + (all.size() > NAMED ? " and " + (all.size() - NAMED) + " more" : "");
        problems.add(degraded(who + (all.size() == 1 ? " is " : " are ") + predicate, view));
    }

    private static Problem degraded(String text, String view) {
        return new Problem(Level.DEGRADED, text, view);
    }
}
