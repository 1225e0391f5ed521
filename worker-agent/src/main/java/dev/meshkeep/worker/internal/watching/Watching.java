package dev.meshkeep.worker.internal.watching;

import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.watch.Copy;
import dev.meshkeep.schemas.watch.Views;
import dev.meshkeep.worker.Seen;
import dev.meshkeep.worker.WatchListener;
import dev.meshkeep.worker.internal.log.Directory;
import dev.meshkeep.worker.internal.log.Outbox;
import dev.meshkeep.worker.internal.roster.Roster;
import dev.meshkeep.worker.type.TypeDefinition;
import dev.meshkeep.worker.type.TypeRegistry;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An incarnation's side of the game's watches. An entity passes from a watch to the roster within one poll. */
public final class Watching implements Views.Owner {
    private final long incarnation;
    private final Roster roster;
    private final Outbox outbox;
    private final Directory directory;
    private final TypeRegistry registry;
    private final Views views;

    /** Keys that were handed to this worker, and wait for the rest of their parcel. */
    private final Set<String> incoming = new HashSet<>();

    public Watching(
            long incarnation,
            Roster roster,
            Outbox outbox,
            Directory directory,
            TypeRegistry registry,
            long maxBacklogBytes) {
        this.incarnation = incarnation;
        this.roster = roster;
        this.outbox = outbox;
        this.directory = directory;
        this.registry = registry;
        views = new Views(outbox.partitions(), (int) Math.min(4 << 20, maxBacklogBytes / 16), this);
    }

    /** Says whether the reply was one for a watcher. */
    public boolean accept(Reply reply) {
        return views.accept(reply);
    }

    public void sendRequests() {
        views.sendRequests();
    }

    /** About what the watches take of the heap. */
    public long bytes() {
        return views.bytes() + Views.ENTRY_BYTES * views.entries();
    }

    public void expect(String key) {
        incoming.add(key);
    }

    /** Its parcel is complete, whether or not it could be taken in. */
    public void delivered(String key) {
        incoming.remove(key);
        views.refresh(key);
    }

    public void arrived(String key) {
        views.refresh(key);
    }

    @Override
    public void send(int partition, Object body) {
        outbox.addTo(partition, body);
    }

    @Override
    public boolean showsRiders(Copy copy) {
        return registry.find(copy.entity()).filter(TypeDefinition::isCarrier).isPresent();
    }

    @Override
    public Views.Showing showing(String key, @Nullable Copy copy) {
        if (roster.withKey(key) != null) return Views.Showing.HIDE;
        if (incoming.contains(key)) return Views.Showing.FREEZE;
        // It has left the roster, and the version with which it did is yet to come.
        return copy != null && copy.holder() == incarnation ? Views.Showing.HIDE : Views.Showing.SHOW;
    }

    Views.View open(Views.Observer observer) {
        return views.open(observer);
    }

    Seen seen(Copy copy) {
        return new SeenCopy(copy, registry, directory);
    }

    WatchListener.Gone why(String key, Views.Cause cause) {
        return switch (cause) {
            case LEFT -> WatchListener.Gone.LEFT;
            case DELETED -> WatchListener.Gone.DESTROYED;
            case PUT_AWAY -> WatchListener.Gone.PUT_AWAY;
            case UNWATCHED -> WatchListener.Gone.UNWATCHED;
            // Otherwise this worker was given it and could not use it. It is seen again once it is given back.
            case HIDDEN -> roster.withKey(key) != null ? WatchListener.Gone.ARRIVED_HERE : WatchListener.Gone.LEFT;
        };
    }
}
