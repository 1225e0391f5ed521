package dev.meshkeep.worker.internal;

import dev.meshkeep.worker.Container;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.ReservedKey;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.internal.containers.LeasedContainer;
import dev.meshkeep.worker.internal.game.Promise;

/** The calls that only a {@link RemoteGame} makes. */
record RemoteAccess(Access access) implements RemoteGame.Core {
    @Override
    public void reject(Object entity, String why) {
        access.member()
                .arrivals
                .setAside(access.roster().require(entity), new MeshException(MeshException.Kind.FAILED, why));
    }

    @Override
    public void unload(Object entity) {
        access.member().releases.unload(access.roster().require(entity));
    }

    @Override
    public Runnable delayReady(Container container) {
        return ((LeasedContainer) container).delayReady();
    }

    @Override
    public void end(ReservedKey key) {
        Incarnation current = access.ifMember();
        if (current != null) current.reservations.end(key);
    }

    @Override
    public long watchedBytes() {
        Incarnation current = access.ifMember();
        return current == null ? 0 : current.watching.bytes();
    }

    @Override
    public Pending<Saved> written() {
        Incarnation current = access.member();
        Promise<Saved> promise = current.promises.open("the handling of messages");
        long startNanos = current.clock.exactNanos();
        current.outbox.afterEverything(() -> promise.succeed(current.promises.savedSince(startNanos)));
        return promise;
    }
}
