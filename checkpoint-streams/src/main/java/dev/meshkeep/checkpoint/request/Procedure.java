package dev.meshkeep.checkpoint.request;

import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.schemas.event.Refused;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A tool's work, as rounds of requests in which each round follows from the answers to the last. It sends nothing itself,
 * so the service and the simulation run the same one.
 */
public sealed interface Procedure<T> {
    /** A request for an entity or, without a key, for a partition. */
    record Ask(@Nullable String key, int partition, Object body) {
        public static Ask of(String key, Object body) {
            return new Ask(key, -1, body);
        }

        public static Ask of(int partition, Object body) {
            return new Ask(null, partition, body);
        }
    }

    /** The end. */
    record Done<T>(T result) implements Procedure<T> {}

    /** Requests to send after a delay. The function gets the body of each one's reply, in order. */
    record Round<T>(Duration delay, List<Ask> asks, Function<List<Object>, Procedure<T>> next)
            implements Procedure<T> {}

    static <T> Procedure<T> done(T result) {
        return new Done<>(result);
    }

    static Procedure<List<Object>> ask(List<Ask> asks) {
        return new Round<>(Duration.ZERO, asks, Procedure::done);
    }

    static Procedure<Object> ask(Ask one) {
        return ask(List.of(one)).then(answers -> done(answers.get(0)));
    }

    static Procedure<List<Object>> askEach(int partitions, Object body) {
        return ask(IntStream.range(0, partitions)
                .mapToObj(partition -> Ask.of(partition, body))
                .toList());
    }

    /** The answers to requests that are refused only once their sender is fenced. */
    static List<Object> accepted(List<Object> answers) {
        for (Object answer : answers) {
            if (answer instanceof Refused refused) throw new UnavailableException(refused.getDetail());
        }
        return answers;
    }

    static <T> Procedure<T> after(Duration delay, Supplier<Procedure<T>> next) {
        return new Round<>(delay, List.of(), none -> next.get());
    }

    default <U> Procedure<U> then(Function<T, Procedure<U>> more) {
        if (this instanceof Round<T> round) {
            return new Round<>(
                    round.delay(),
                    round.asks(),
                    answers -> round.next().apply(answers).then(more));
        }
        return more.apply(((Done<T>) this).result());
    }
}
