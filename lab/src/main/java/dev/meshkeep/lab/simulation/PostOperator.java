package dev.meshkeep.lab.simulation;

import dev.meshkeep.checkpoint.request.Messages;
import dev.meshkeep.checkpoint.request.NoteSweep;
import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.state.StateBlob;
import dev.meshkeep.testkit.internal.MemoryTool;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** A shop that repeats its orders, and an operator who sees to the dead letters. The service may crash in any request. */
final class PostOperator {
    private record Order(String to, ByteBuffer body) {}

    private final World world;
    private final List<Order> orders = new ArrayList<>();
    private final Set<String> acknowledged = new TreeSet<>();

    PostOperator(World world) {
        this.world = world;
    }

    void start() {
        world.timeline.every(world.random.nextLong(100, 500) * 1_000_000, () -> {
            if (world.playing)
                world.any(List.<Runnable>of(this::order, this::order, this::decide))
                        .run();
            return world.playing;
        });
    }

    /** A bank fails to load once play has ended, when no fault will come to wake it again. */
    void end() {
        world.timeline.after(2_000_000_000L, this::sweepLongAfter);
        if (!world.buggy) return;
        world.timeline.after(2_500_000_000L, () -> {
            world.bankBugs = 1;
            run(Messages.submit("last", "bank:last", "note", newBody(), 0, new byte[0], "shop"), stored -> {});
        });
    }

    /** Every note has lapsed by then. Those of stored messages must stay. */
    private void sweepLongAfter() {
        List<String> keys = List.copyOf(acknowledged);
        int partition = world.random.nextInt(world.mesh.broker().partitions());
        run(
                NoteSweep.onePage(partition, Long.MAX_VALUE / 2),
                changed -> keys.forEach(key -> run(
                        Messages.outcome(key),
                        outcome -> Guarantee.NOTHING_ACKNOWLEDGED_IS_LOST.require(
                                outcome.isPresent(), "the outcome of %s is not found", key))));
    }

    private ByteBuffer newBody() {
        return world.firstBuild.messages().note().definition().body().encode(world.newPost(), new StateBlob.Builder());
    }

    private void order() {
        if (orders.isEmpty() || world.random.nextBoolean()) orders.add(new Order(world.anyRecipient(), newBody()));
        int number = Math.max(0, orders.size() - 1 - world.random.nextInt(3));
        Order order = orders.get(number);
        run(Messages.submit("order-" + number, order.to(), "note", order.body(), 0, new byte[] {1}, "shop"), stored -> {
            world.store.messages.acknowledged(Post.of(stored.getMessage()).serial());
            acknowledged.add("order-" + number);
            if (stored.getState() == MessageState.HANDLED) world.meet(HardCase.ORDER_REPEATED);
        });
    }

    private void decide() {
        int partition = world.random.nextInt(world.mesh.broker().partitions());
        run(Messages.deadLetters(partition, ""), page -> {
            if (page.getMessages().isEmpty() || !world.playing) return;
            Message dead = world.any(page.getMessages()).getMessage();
            Post post = Post.of(dead);
            if (post.items().isEmpty() && world.random.nextBoolean()) {
                world.store.messages.giveUp(post.serial());
                run(Messages.discard(dead.getTo(), dead.getId(), "operator"), was -> {});
            } else {
                run(
                        Messages.retry(dead.getTo(), dead.getId(), "operator"),
                        was -> world.meet(HardCase.DEAD_LETTER_RETRIED));
            }
        });
    }

    private <T> void run(Procedure<T> procedure, Consumer<T> onResult) {
        MemoryTool tool = new MemoryTool(world.mesh);
        world.store.tools.senders.add(tool.sender());
        tool.run(() -> procedure, onResult, overtaken -> {});
        if (world.random.nextInt(6) == 0) world.timeline.after(world.random.nextLong(100_000_000), tool::crash);
    }
}
