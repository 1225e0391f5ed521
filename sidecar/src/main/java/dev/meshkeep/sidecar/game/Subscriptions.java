package dev.meshkeep.sidecar.game;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.sidecar.protocol.Change;
import dev.meshkeep.sidecar.protocol.Entry;
import dev.meshkeep.sidecar.protocol.GoneCause;
import dev.meshkeep.sidecar.protocol.LinkPortal;
import dev.meshkeep.sidecar.protocol.Seen;
import dev.meshkeep.sidecar.protocol.Stored;
import dev.meshkeep.sidecar.protocol.Want;
import dev.meshkeep.sidecar.protocol.Watch;
import dev.meshkeep.sidecar.protocol.WatchReady;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.worker.Interest;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Portal;
import dev.meshkeep.worker.WatchListener;
import dev.meshkeep.worker.Watched;
import dev.meshkeep.worker.Worker;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What a game keeps open under an id: watches, interests and portals. */
final class Subscriptions {
    private final Outlet outlet;
    private final Worker worker;
    private final Declarations declarations;
    private final Calls calls;
    private final Mirrors mirrors;
    private final Map<Long, dev.meshkeep.worker.Watch> watches = new HashMap<>();
    private final Map<Long, Interest> interests = new HashMap<>();
    private final Map<Long, Portal> portals = new HashMap<>();

    Subscriptions(Outlet outlet, Worker worker, Declarations declarations, Calls calls, Mirrors mirrors) {
        this.outlet = outlet;
        this.worker = worker;
        this.declarations = declarations;
        this.calls = calls;
        this.mirrors = mirrors;
    }

    void watch(Watch watch) {
        Watched watched = Watched.containers(watch.getContainers()).andKeys(watch.getKeys());
        var open = watches.get(watch.getId());
        if (open != null) open.update(watched);
        else open(watches, watch.getId(), () -> worker.watch(watched, new Listener(watch.getId())), it -> it.close());
    }

    void want(Want want) {
        var areas = want.getAreas().stream().map(Translation::read).toList();
        if (want.getCarrier() != 0 && areas.size() != 1) throw new IllegalArgumentException("an interior is one area");
        Interest open = interests.get(want.getId());
        if (open != null) {
            open.update(areas);
        } else if (want.getCarrier() == 0) {
            open(interests, want.getId(), () -> worker.request(areas), Interest::close);
        } else {
            open(
                    interests,
                    want.getId(),
                    () -> worker.requestInterior(mirrors.require(want.getCarrier()), areas.get(0)),
                    Interest::close);
        }
    }

    void link(LinkPortal link) {
        if (!portals.containsKey(link.getId()))
            open(portals, link.getId(), () -> worker.linkPortal(link.getName(), link.getContainers()), Portal::close);
        requireNonNull(portals.get(link.getId())).describe(link.getState(), link.getWaitingFor());
    }

    private <T> void open(Map<Long, T> all, long id, Supplier<T> opener, Consumer<T> closer) {
        if (id <= 0) throw Hangup.violation("the id %d is not above 0", id);
        calls.requireFree(id);
        all.put(id, opener.get());
        calls.open(id, () -> closer.accept(requireNonNull(all.remove(id))));
    }

    private final class Listener implements WatchListener {
        private final long id;

        Listener(long id) {
            this.id = id;
        }

        @Override
        public void onSeen(dev.meshkeep.worker.Seen entity) {
            tell(Change.SEEN, entity);
        }

        @Override
        public void onChanged(dev.meshkeep.worker.Seen entity) {
            tell(Change.CHANGED, entity);
        }

        @Override
        public void onMoved(dev.meshkeep.worker.Seen entity) {
            tell(Change.MOVED, entity);
        }

        @Override
        public void onGone(dev.meshkeep.worker.Seen last, WatchListener.Gone why) {
            outlet.tell(new dev.meshkeep.sidecar.protocol.Gone(id, last.key(), Translation.same(why, GoneCause.class)));
        }

        @Override
        public void onReady() {
            outlet.tell(new WatchReady(id));
        }

        private void tell(Change change, dev.meshkeep.worker.Seen entity) {
            Optional<GameType> type = declarations.types().stream()
                    .filter(it -> entity.is(it.core))
                    .findFirst();
            List<ByteBuffer> values = type.flatMap(it -> ifReadable(
                            () -> Translation.write(entity.as(it.core).values())))
                    .orElse(null);
            List<Entry> entries = values != null
                    ? List.of()
                    : ifReadable(() -> Translation.write(entity.saved().values()))
                            .orElse(List.of());
            Stored stored = new Stored(
                    entity.key(),
                    entity.typeName(),
                    Translation.write(entity.place()),
                    Translation.write(entity.pose()),
                    Translation.write(entity.velocity()),
                    values,
                    entries);
            outlet.tell(new Seen(
                    id,
                    change,
                    stored,
                    type.map(it -> it.index).orElse(-1),
                    entity.version(),
                    Translation.write(entity.holder())));
        }

        private <T> Optional<T> ifReadable(Supplier<T> read) {
            try {
                return Optional.of(read.get());
            } catch (MeshException unreadable) {
                return Optional.empty();
            }
        }
    }
}
