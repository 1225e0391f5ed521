package dev.meshkeep.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.Saved;
import dev.meshkeep.worker.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThreadsTest extends TwoWorkers {
    private static <T> T fromAnotherThread(Supplier<T> call) {
        return CompletableFuture.supplyAsync(call).join();
    }

    private static Pending<Piece> login(Worker worker) {
        return worker.claim(Piece.PLAYER, "ada", () -> Piece.named("ada"));
    }

    @Test
    void anotherThreadLogsAPlayerIn() {
        CompletableFuture<Piece> login = fromAnotherThread(() -> a.mesh.submit(ThreadsTest::login));
        mesh.runUntil(login::isDone);
        assertThat(a.mesh.keyOf(login.join())).isEqualTo("ada");
    }

    @Test
    void whatACallThrowsFailsItsFuture() {
        CompletableFuture<Saved> save = a.mesh.submit(worker -> worker.saveNow(new Piece(), ""));
        mesh.runUntil(save::isDone);
        assertThatThrownBy(save::join).hasCauseInstanceOf(IllegalArgumentException.class);
        assertThat(mesh.errors()).isEmpty();
    }

    @Test
    void aCancelledLoginEvictsNobody() {
        mesh.await(b.login("ada"));
        mesh.pauseStore();
        CompletableFuture<Piece> login = a.mesh.submit(ThreadsTest::login);
        mesh.runFor(Duration.ofMillis(100));
        fromAnotherThread(() -> login.cancel(false));
        mesh.resumeService();
        mesh.runFor(Duration.ofSeconds(2));
        assertThat(b.names()).containsExactly("ada");
    }

    @Test
    void tasksRunInOrderPastOneThatThrows() {
        List<Integer> ran = new ArrayList<>();
        a.mesh.executor().execute(() -> {
            throw new IllegalStateException("a bug");
        });
        IntStream.range(0, 100).forEach(i -> a.mesh.executor().execute(() -> ran.add(i)));
        mesh.runUntil(() -> ran.size() == 100);
        assertThat(ran).isSorted();
        assertThat(mesh.errors()).hasSize(1);
    }

    @Test
    void anAcceptedTaskIsSavedByTheShutdownAndALaterOneIsRejected() {
        Piece ada = mesh.await(a.login("ada"));
        a.mesh.executor().execute(() -> ada.gems = 7);
        CompletableFuture<?> unanswered = a.mesh.submit(worker -> worker.peek("bob"));
        a.mesh.close();
        assertThat(Piece.gemsOf(mesh.stored("ada").orElseThrow())).isEqualTo(7);
        assertThat(unanswered).isCompletedExceptionally();
        assertThatThrownBy(a.mesh.submit(Worker::flush)::join).hasCauseInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void aWorkerThatDoesNotPollHoldsBoundedTasks() {
        for (int i = 0; i < 65_536; i++) a.mesh.executor().execute(() -> {});
        assertThatThrownBy(() -> a.mesh.executor().execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
    }
}
