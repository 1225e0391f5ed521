package dev.meshkeep.cache.http;

import dev.meshkeep.cache.store.BadObjectException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Reads a response straight into one array of its announced length, and hangs up on one that is over the limit. */
final class BoundedBody implements HttpResponse.BodySubscriber<byte[]> {
    private final CompletableFuture<byte[]> body = new CompletableFuture<>();
    private final long announcedBytes;
    private final long maxBytes;
    private Flow.@Nullable Subscription subscription;
    private byte[] bytes = {};
    private int size;

    BoundedBody(HttpResponse.ResponseInfo response, long maxBytes) {
        this.announcedBytes =
                response.headers().firstValueAsLong("Content-Length").orElse(0);
        this.maxBytes = maxBytes;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        this.subscription = subscription;
        if (makeRoom(announcedBytes)) {
            subscription.request(Long.MAX_VALUE);
        }
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        for (ByteBuffer buffer : buffers) {
            int count = buffer.remaining();
            if (!makeRoom((long) size + count)) {
                return;
            }
            buffer.get(bytes, size, count);
            size += count;
        }
    }

    private boolean makeRoom(long neededBytes) {
        if (neededBytes > bytes.length) {
            try {
                BadObjectException.checkSize(neededBytes, maxBytes);
            } catch (BadObjectException e) {
                body.completeExceptionally(e);
                if (subscription != null) {
                    subscription.cancel();
                }
                return false;
            }
            bytes = Arrays.copyOf(bytes, (int) Math.min(maxBytes, Math.max(neededBytes, 2L * bytes.length)));
        }
        return true;
    }

    @Override
    public void onError(Throwable failure) {
        body.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        body.complete(size == bytes.length ? bytes : Arrays.copyOf(bytes, size));
    }

    @Override
    public CompletionStage<byte[]> getBody() {
        return body;
    }
}
