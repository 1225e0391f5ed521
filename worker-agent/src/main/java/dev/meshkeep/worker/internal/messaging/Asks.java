package dev.meshkeep.worker.internal.messaging;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.event.Answered;
import dev.meshkeep.schemas.event.Failure;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.StateException;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Worker;
import dev.meshkeep.worker.internal.game.Promise;
import dev.meshkeep.worker.internal.log.Promises;
import dev.meshkeep.worker.internal.saving.Sends;
import dev.meshkeep.worker.type.BodyCodec;
import dev.meshkeep.worker.type.MessageDefinition;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The messages whose answers the game awaits. */
public final class Asks {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private record Ask(Promise<Object> promise, BodyCodec answer) {}

    private final Promises promises;
    private final Sends sends;
    private final SchemaCatalog catalog;
    private final Map<String, Ask> byId = new HashMap<>();

    public Asks(Promises promises, Sends sends, SchemaCatalog catalog) {
        this.promises = promises;
        this.sends = sends;
        this.catalog = catalog;
    }

    public Promise<Object> ask(String to, MessageDefinition question, Object body) {
        Message message = sends.question(to, question, body);
        Promise<Object> promise = promises.open("the " + question.name() + " to " + to);
        byId.put(message.getId(), new Ask(promise, requireNonNull(question.answer())));
        promise.whenSettled(() -> byId.remove(message.getId()));
        sends.write(message, null);
        return promise;
    }

    public void answered(Answered answered) {
        Ask ask = byId.get(answered.getId());
        Failure failure = answered.getFailure();
        if (failure != null) {
            String why = "took no effect (%s): %s".formatted(failure.getCause(), failure.getDetail());
            if (ask == null) LOG.warn("a message whose answer is no longer awaited {}", why);
            else ask.promise().fail(MeshException.Kind.RETURNED, why, null);
        } else if (ask != null) {
            try {
                if (!answered.getAnswer().hasRemaining()) throw new StateException("its handler gives none");
                ask.promise().succeed(ask.answer().decode(answered.getAnswer(), catalog));
            } catch (StateException e) {
                String why = "was handled, but this build cannot read the answer: " + e.getMessage();
                ask.promise().fail(MeshException.Kind.UNREADABLE, why, e);
            }
        }
    }
}
