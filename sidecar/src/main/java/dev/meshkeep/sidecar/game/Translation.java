package dev.meshkeep.sidecar.game;

import dev.meshkeep.sidecar.protocol.Aboard;
import dev.meshkeep.sidecar.protocol.Area;
import dev.meshkeep.sidecar.protocol.Entry;
import dev.meshkeep.sidecar.protocol.Health;
import dev.meshkeep.sidecar.protocol.Holder;
import dev.meshkeep.sidecar.protocol.InContainer;
import dev.meshkeep.sidecar.protocol.Place;
import dev.meshkeep.sidecar.protocol.Pose;
import dev.meshkeep.sidecar.protocol.Shape;
import dev.meshkeep.sidecar.protocol.ShapeKind;
import dev.meshkeep.sidecar.protocol.Stored;
import dev.meshkeep.sidecar.protocol.Vec3;
import dev.meshkeep.sidecar.protocol.Whereabouts;
import dev.meshkeep.space.Quat;
import dev.meshkeep.state.Shapes;
import dev.meshkeep.state.StoredValue;
import dev.meshkeep.worker.SavedEntity;
import dev.meshkeep.worker.WorkerStats;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Between the protocol's records and the worker's types of the same names. */
final class Translation {
    private Translation() {}

    static dev.meshkeep.space.Vec3 read(Vec3 v) {
        return new dev.meshkeep.space.Vec3(v.getX(), v.getY(), v.getZ());
    }

    static Vec3 write(dev.meshkeep.space.Vec3 v) {
        return new Vec3(v.x(), v.y(), v.z());
    }

    static dev.meshkeep.space.Pose read(Pose p) {
        return new dev.meshkeep.space.Pose(
                new dev.meshkeep.space.Vec3(p.getX(), p.getY(), p.getZ()),
                new Quat(p.getQx(), p.getQy(), p.getQz(), p.getQw()));
    }

    static Pose write(dev.meshkeep.space.Pose pose) {
        var at = pose.position();
        Quat q = pose.rotation();
        return new Pose(at.x(), at.y(), at.z(), q.x(), q.y(), q.z(), q.w());
    }

    static dev.meshkeep.space.Area read(Area a) {
        return new dev.meshkeep.space.Area(
                a.getId(), a.getScope(), a.getPart(), read(a.getCentre()), read(a.getSize()), a.getHint());
    }

    static Area write(dev.meshkeep.space.Area a) {
        return new Area(a.id(), a.scope(), a.part(), write(a.centre()), write(a.size()), a.hint());
    }

    static dev.meshkeep.worker.Place read(Place place, LongFunction<Object> carriers) {
        Object where = place.getWhere();
        if (where instanceof InContainer in) return dev.meshkeep.worker.Place.in(in.getId());
        if (where instanceof Area area) return dev.meshkeep.worker.Place.in(read(area));
        if (where instanceof Aboard aboard)
            return dev.meshkeep.worker.Place.aboard(carriers.apply(aboard.getCarrier()));
        return dev.meshkeep.worker.Place.nowhere();
    }

    static Whereabouts write(dev.meshkeep.worker.Whereabouts at) {
        return new Whereabouts(at.scope(), at.containerId(), at.part(), at.carrierKey());
    }

    static @Nullable Holder write(Optional<dev.meshkeep.worker.Holder> holder) {
        return holder.map(it -> new Holder(it.workerId(), it.address())).orElse(null);
    }

    /** Throws a {@link StateException} if it is malformed. */
    static dev.meshkeep.schemas.event.Shape read(Shape shape) {
        return Shapes.check(new dev.meshkeep.schemas.event.Shape(
                same(shape.getKind(), dev.meshkeep.schemas.event.ShapeKind.class),
                shape.getNames(),
                shape.getParts().stream().map(Translation::read).toList()));
    }

    static Shape write(dev.meshkeep.schemas.event.Shape shape) {
        return new Shape(
                same(shape.getKind(), ShapeKind.class),
                shape.getNames(),
                shape.getParts().stream().map(Translation::write).toList());
    }

    static List<Entry> write(Map<String, StoredValue> values) {
        List<Entry> entries = new ArrayList<>();
        values.forEach((name, value) -> {
            var shape = value.likelyShape();
            entries.add(new Entry(
                    name,
                    shape == null ? new Shape(ShapeKind.OPAQUE, List.of(), List.of()) : write(shape),
                    ByteBuffer.wrap(value.bytes())));
        });
        return entries;
    }

    static Stored write(SavedEntity saved) {
        return new Stored(
                saved.key(),
                saved.typeName(),
                write(saved.place()),
                write(saved.pose()),
                write(saved.velocity()),
                null,
                write(saved.values()));
    }

    static List<ByteBuffer> write(byte[][] values) {
        return Stream.of(values).map(ByteBuffer::wrap).toList();
    }

    static Health write(dev.meshkeep.worker.Health health, WorkerStats stats) {
        return new Health(
                health.isMember(),
                health.isCutOff(),
                health.hasRoom(),
                health.oldestUnsaved().toMillis(),
                health.verdictLag().toMillis(),
                health.backlogBytes(),
                stats.saves(),
                stats.saveFailures(),
                stats.restored(),
                stats.restoreFailures(),
                stats.handedIn(),
                stats.handedOut(),
                stats.splitGroups(),
                stats.deaths(),
                stats.lastRestore().toMillis());
    }

    /** The constant of the same name. */
    static <E extends Enum<E>> E same(Enum<?> constant, Class<E> type) {
        return Enum.valueOf(type, constant.name());
    }
}
