package dev.meshkeep.orchestrator.planner;

import java.util.List;

/**
 * Containers that one worker must simulate: those that a cohesion group spans, or that an open portal links. Bindings of
 * one kind and name are one binding, so each worker's report of a group can be passed as it came.
 *
 * @param containers ids that the snapshot lacks are ignored
 */
public record Binding(Kind kind, String name, List<String> containers) {
    /** What binds the containers. */
    public enum Kind {
        COHESION,
        PORTAL
    }

    public Binding {
        containers = List.copyOf(containers);
    }

    /** A cohesion group, by its unsigned 32-bit number. Group 0 means none, and binds nothing. */
    public static Binding cohesion(long group, List<String> containers) {
        return new Binding(Kind.COHESION, Long.toString(group), group == 0 ? List.of() : containers);
    }

    public static Binding portal(String name, List<String> containers) {
        return new Binding(Kind.PORTAL, name, containers);
    }

    /** The name in reports: {@code cohesion group 7} or {@code portal front-door}. */
    public String label() {
        return (kind == Kind.COHESION ? "cohesion group " : "portal ") + name;
    }
}
