package dev.meshkeep.checkpoint.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.checkpoint.query.Query.Answer;
import dev.meshkeep.checkpoint.read.UnavailableException;
import dev.meshkeep.query.engine.QueryJson;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import dev.meshkeep.transport.HttpCallException;
import dev.meshkeep.transport.HttpCaller;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.function.IntFunction;

/** Asks the instance that has a partition, through its authenticated HTTP server. */
public final class Peers {
    /** Where an instance serves {@link LocalPartitions#answer(byte[])}. */
    public static final String PATH = "/api/store/partition/v1";

    private static final Duration TIMEOUT = LocalPartitions.BARRIER_WAIT.plusSeconds(4);

    private final IntFunction<Optional<URI>> owners;
    private final String token;
    private final Framing<EntityRecord> framing;
    private final HttpCaller http = HttpCaller.connectingWithin(Duration.ofSeconds(2));

    /** @param owners the address of the other instance that has a partition, if there is one */
    public Peers(IntFunction<Optional<URI>> owners, String token, Framing<EntityRecord> framing) {
        this.owners = owners;
        this.token = token;
        this.framing = framing;
    }

    Answer ask(Query.Addressed query) {
        URI owner = owners.apply(query.partition())
                .orElseThrow(() -> new UnavailableException(
                        "partition %d is moving or being restored".formatted(query.partition())));
        Duration timeout = query.query() instanceof Query.Find ? QueryJson.TIMEOUT : TIMEOUT;
        HttpRequest request = HttpRequest.newBuilder(owner.resolve(PATH))
                .header("Authorization", "Bearer " + token)
                .timeout(timeout)
                .POST(HttpRequest.BodyPublishers.ofByteArray(QueryCodec.encode(query)))
                .build();
        try {
            HttpResponse<byte[]> response =
                    http.send(request, HttpResponse.BodyHandlers.ofByteArray(), timeout.plus(TIMEOUT));
            if (response.statusCode() == 200) return QueryCodec.decodeAnswer(response.body(), framing);
            String said =
                    "%s answered %d: %s".formatted(owner, response.statusCode(), new String(response.body(), UTF_8));
            throw response.statusCode() == 400 ? new IllegalArgumentException(said) : new UnavailableException(said);
        } catch (HttpCallException e) {
            throw new UnavailableException("cannot reach %s: %s".formatted(owner, e.getMessage()), e.getCause());
        } catch (IOException e) {
            throw new UnavailableException("the answer of %s was cut short".formatted(owner), e);
        }
    }
}
