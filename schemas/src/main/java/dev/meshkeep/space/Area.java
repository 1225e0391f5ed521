package dev.meshkeep.space;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.ContainerSpec;
import java.util.List;

/**
 * What a container is, whoever simulates it: a district of the world file, a chunk, an instance.
 *
 * @param id unique in the mesh, across scopes
 * @param scope the instance or grid that it belongs to; empty for the public world
 * @param part its id within the scope, such as {@code c/4/0/5}; may be empty
 * @param hint for the planner, such as {@code x2,group=keep}; may be empty
 */
public record Area(String id, String scope, String part, Vec3 centre, Vec3 size, String hint) {
    public Area {
        Limits.checkKey("container id", id);
        if (!scope.isEmpty()) Limits.checkKey("scope", scope);
        if (!part.isEmpty()) Limits.checkKey("part id", part);
        Limits.checkText("hint", hint);
        if (!Double.isFinite(centre.length() + size.length()) || size.x() < 0 || size.y() < 0 || size.z() < 0) {
            throw new IllegalArgumentException(
                    "container %s needs a finite centre and size, and no negative size: %s, %s"
                            .formatted(id, centre, size));
        }
    }

    /** One part of an instance, such as a dungeon or a house, centred on the origin of its scope. */
    public static Area instance(String scope, String part, Vec3 size) {
        Limits.checkKey("scope", scope);
        return new Area(ChunkIds.scoped(scope, part), scope, part, Vec3.ZERO, size, "");
    }

    public static Area of(ContainerSpec spec) {
        return new Area(
                spec.getId(),
                spec.getScope(),
                spec.getPart(),
                vector(spec.getCentre()),
                vector(spec.getSize()),
                spec.getHint());
    }

    public ContainerSpec toSpec() {
        return new ContainerSpec(id, scope, part, list(centre), list(size), hint);
    }

    public Area withHint(String newHint) {
        return new Area(id, scope, part, centre, size, newHint);
    }

    /** A position in the scope, as entities in this container store it. */
    public Vec3 toLocal(Vec3 inScope) {
        return inScope.minus(centre);
    }

    public Vec3 toScope(Vec3 local) {
        return local.plus(centre);
    }

    private static Vec3 vector(List<Double> xyz) {
        return new Vec3(
                xyz.get(0).floatValue(), xyz.get(1).floatValue(), xyz.get(2).floatValue());
    }

    private static List<Double> list(Vec3 vector) {
        return List.of((double) vector.x(), (double) vector.y(), (double) vector.z());
    }
}
