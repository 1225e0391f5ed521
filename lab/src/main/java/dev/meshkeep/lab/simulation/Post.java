package dev.meshkeep.lab.simulation;

import static java.util.Objects.requireNonNull;

import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.state.Codecs;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.worker.MessageType;
import dev.meshkeep.worker.Question;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * The body of every simulated message.
 *
 * @param serial rises with each one that a game makes
 * @param senderId the id of the thing that sends it, or 0
 * @param dueMs the time before which it must not be handled
 * @param lastWill if a handler sent it as it destroyed its entity, the serials that this had taken
 */
record Post(
        long serial, long senderId, List<Integer> items, long dueMs, Deed deed, List<Long> lastWill, String padding) {
    /** What its handler is to do. */
    enum Deed {
        KEEP,
        FORWARD,
        SPAWN,
        VANISH,
        REFUSE,
        THROW
    }

    /** The message types of one build. A parcel goes back when it fails, and a note becomes a dead letter. */
    record Types(MessageType<Post> parcel, MessageType<Post> note, Question<Post, Long> question) {
        static Types of(int version) {
            MessageType.Builder<Post> parcel = MessageType.builder("parcel", Post.class);
            if (version == 2) parcel.version(2).upgrade(1, body -> {});
            return new Types(
                    parcel.build(),
                    MessageType.of("note", Post.class),
                    MessageType.of("question", Post.class).answeredWith(Long.class));
        }
    }

    /** What the checks need of a stored body. */
    static Post of(Message message) {
        Map<String, byte[]> entries = StateBlob.parse(StateBlob.bytesOf(message.getBody()));
        ToLongFunction<String> number = name -> Codecs.LONG.decode(requireNonNull(entries.get(name)));
        return new Post(
                number.applyAsLong("serial"),
                number.applyAsLong("senderId"),
                Codecs.listOf(Codecs.INT).decode(requireNonNull(entries.get("items"))),
                number.applyAsLong("dueMs"),
                Deed.KEEP,
                PostHandlers.SERIALS.decode(requireNonNull(entries.get("lastWill"))),
                "");
    }
}
