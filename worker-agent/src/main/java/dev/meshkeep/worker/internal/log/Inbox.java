package dev.meshkeep.worker.internal.log;

import dev.meshkeep.schemas.event.Answered;
import dev.meshkeep.schemas.event.Contested;
import dev.meshkeep.schemas.event.Delivery;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.Mail;
import dev.meshkeep.schemas.event.Page;
import dev.meshkeep.schemas.event.Peeked;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Sighting;
import dev.meshkeep.schemas.event.Sightings;
import dev.meshkeep.schemas.event.WatchPage;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.Stamp;
import dev.meshkeep.worker.link.Link;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps an incarnation's replies, and the work that they bring, strictly in order. */
public final class Inbox {
    private final Link link;
    private final SchemaCatalog catalog;
    private final Map<Long, Consumer<Object>> expected = new HashMap<>();
    private final Queue<Runnable> steps = new ArrayDeque<>();

    /** Replies that are next in turn, behind one with a state whose schema the assignments have yet to bring. */
    private final Queue<Reply> heldBack = new ArrayDeque<>();

    private long received;
    private long handled;

    /** The assignments have been read as far as they went when so many replies had come. */
    private long caughtUpFor;

    private long catchingUpFor;

    public Inbox(Link link, SchemaCatalog catalog) {
        this.link = link;
        this.catalog = catalog;
    }

    public <T> void expect(long sequence, Class<T> type, Consumer<T> onAnswer) {
        expected.put(sequence, body -> onAnswer.accept(type.cast(body)));
    }

    /** Splits the work of a large reply into steps that the budget can cut between. They come before the next reply. */
    public void later(Runnable step) {
        steps.add(step);
    }

    public boolean runStep() {
        Runnable step = steps.poll();
        if (step != null) step.run();
        return step != null;
    }

    /** Adds a reply, and returns it if its turn has come. */
    public @Nullable Reply offer(Reply reply) {
        received++;
        heldBack.add(reply);
        return heldBack.size() == 1 ? takeNext() : null;
    }

    /** The link has read every assignment that was there when it was asked to. */
    public void caughtUp() {
        caughtUpFor = catchingUpFor;
    }

    /** The next reply that was held back, if it can be handled now. */
    public @Nullable Reply takeNext() {
        Reply next = heldBack.peek();
        if (next == null) return null;
        if (handled >= caughtUpFor && !statesIn(next.getBody()).allMatch(this::knowsSchemasOf)) {
            if (catchingUpFor == caughtUpFor) {
                catchingUpFor = received;
                link.catchUp();
            }
            return null;
        }
        handled++;
        return heldBack.remove();
    }

    private boolean knowsSchemasOf(ByteBuffer state) {
        for (long schema : Stamp.schemasOf(state)) {
            if (catalog.find(schema) == null) return false;
        }
        return true;
    }

    private static Stream<ByteBuffer> statesIn(Object body) {
        if (body instanceof Page page)
            return page.getGrants().stream().map(grant -> grant.getEntity().getState());
        if (body instanceof Sightings news) return statesOf(news.getSightings());
        if (body instanceof WatchPage page) return statesOf(page.getSightings());
        if (body instanceof Grant grant) return Stream.of(grant.getEntity().getState());
        if (body instanceof Contested contested) return statesIn(contested.getHeld());
        if (body instanceof Delivery delivery)
            return Stream.concat(
                    statesIn(delivery.getGrant()),
                    Stream.of(delivery.getParcel().getTravelling()));
        if (body instanceof Mail mail)
            return mail.getMessages().stream().map(stored -> stored.getMessage().getBody());
        if (body instanceof Answered answered) return Stream.of(answered.getAnswer());
        if (body instanceof Peeked peeked && peeked.getFound() != null)
            return Stream.of(peeked.getFound().getEntity().getState());
        return Stream.empty();
    }

    private static Stream<ByteBuffer> statesOf(List<Sighting> sightings) {
        return sightings.stream().mapMulti((sighting, states) -> {
            if (sighting.getContent() instanceof Entity entity) states.accept(entity.getState());
        });
    }

    /** Passes a reply to whoever {@linkplain #expect expects} it. */
    public void answer(Reply reply) {
        Consumer<Object> onAnswer = expected.remove(reply.getSequence());
        if (onAnswer != null) onAnswer.accept(reply.getBody());
    }
}
