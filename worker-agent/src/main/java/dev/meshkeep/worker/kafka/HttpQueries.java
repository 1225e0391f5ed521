package dev.meshkeep.worker.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.QueryPage;
import dev.meshkeep.query.engine.QueryJson;
import dev.meshkeep.transport.HttpCaller;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Asks the service over HTTP. An answer depends on schemas and indexes, which the log's verdicts must not. */
final class HttpQueries {
    private static final int AT_ONCE = 4;
    private static final int MAX_WAITING = 1_024;

    private final Map<String, String> settings;
    private final HttpCaller http = HttpCaller.connectingWithin(Duration.ofSeconds(5));
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            AT_ONCE, AT_ONCE, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(MAX_WAITING), work -> {
                Thread thread = new Thread(work, "meshkeep-query");
                thread.setDaemon(true);
                return thread;
            });

    HttpQueries(Map<String, String> settings) {
        this.settings = settings;
        threads.allowCoreThreadTimeOut(true);
    }

    /** One that is cancelled while it waits is never sent. */
    CompletableFuture<QueryPage> ask(EntityQuery query) {
        try {
            return CompletableFuture.supplyAsync(() -> send(query), threads);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(
                    new IllegalStateException("%d queries wait already".formatted(MAX_WAITING)));
        }
    }

    private QueryPage send(EntityQuery query) {
        URI url = URI.create(setting("meshkeep.url").replaceFirst("/+$", "") + QueryJson.PATH);
        String token = setting("meshkeep.token");
        // The JDK's own refusal would quote the token.
        if (!token.matches("\\p{Graph}+"))
            throw new IllegalArgumentException("meshkeep.token has a character that no token has");
        HttpRequest request = HttpRequest.newBuilder(url)
                .header("Authorization", "Bearer " + token)
                .POST(HttpRequest.BodyPublishers.ofByteArray(QueryJson.encode(query)))
                .build();
        HttpResponse<byte[]> response = http.send(request, HttpResponse.BodyHandlers.ofByteArray(), QueryJson.TIMEOUT);
        if (response.statusCode() != 200) {
            String said =
                    "%s answered %d: %s".formatted(url, response.statusCode(), new String(response.body(), UTF_8));
            throw response.statusCode() >= 500 ? new IllegalStateException(said) : new IllegalArgumentException(said);
        }
        try {
            return QueryJson.decodePage(response.body());
        } catch (IOException e) {
            throw new UncheckedIOException("%s did not answer as a Meshkeep service does".formatted(url), e);
        }
    }

    private String setting(String key) {
        String value = settings.getOrDefault(key, "").strip();
        if (value.isEmpty())
            throw new IllegalArgumentException("queries need %s in the worker's settings".formatted(key));
        return value;
    }
}
