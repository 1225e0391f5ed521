package dev.meshkeep.sidecar.game;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.event.DeclineCause;
import dev.meshkeep.schemas.event.Declined;
import dev.meshkeep.schemas.event.PatchWanted;
import dev.meshkeep.sidecar.game.Mirror.Standing;
import dev.meshkeep.sidecar.protocol.Edit;
import dev.meshkeep.sidecar.protocol.EditOutcome;
import dev.meshkeep.sidecar.protocol.Edited;
import dev.meshkeep.sidecar.protocol.FieldEdit;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.worker.Worker;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Operators' changes to entities in play. The game makes one first, if the fields are as the mirror has them. The core then
 * makes the same to the same state, and saves it.
 */
final class Edits {
    private static final int MAX_ATTEMPTS = 30;

    private record Proposal(Edit edit, Mirror mirror, int attempt, Runnable retry, Consumer<Declined> decline) {}

    private final Outlet outlet;
    private final Worker worker;
    private final Mirrors mirrors;
    private final Map<Long, Proposal> unanswered = new HashMap<>();
    private long lastId;

    /** The one that the core is asked about again just now. */
    private @Nullable Proposal answered;

    private boolean isApplied;

    Edits(Outlet outlet, Worker worker, Mirrors mirrors) {
        this.outlet = outlet;
        this.worker = worker;
        this.mirrors = mirrors;
    }

    boolean hasEdited(
            Mirror mirror, PatchWanted wanted, Consumer<Object> change, Runnable retry, Consumer<Declined> decline) {
        if (answered != null && isApplied) return true;
        int attempt = answered == null ? 1 : answered.attempt() + 1;
        if (mirror.standing != Standing.IN_GAME) {
            decline.accept(new Declined(DeclineCause.ELSEWHERE, "it is on its way to or from a worker"));
        } else if (attempt > MAX_ATTEMPTS) {
            decline.accept(new Declined(DeclineCause.NEEDS_RELEASE, "the game changes that field in every frame"));
        } else {
            Edit edit = editOf(mirror, wanted, change);
            unanswered.put(edit.getId(), new Proposal(edit, mirror, attempt, retry, decline));
            outlet.tell(edit);
        }
        return false;
    }

    void edited(Edited edited) {
        Proposal proposal = unanswered.remove(edited.getEdit());
        if (proposal == null) throw Hangup.violation("there is no edit %d", edited.getEdit());
        Mirror mirror = mirrors.find(proposal.edit().getEntity());
        if (mirror == null || edited.getOutcome() == EditOutcome.NOT_HERE) {
            proposal.decline().accept(new Declined(DeclineCause.ELSEWHERE, "it is on its way to or from a worker"));
        } else if (edited.getOutcome() == EditOutcome.FAILED) {
            proposal.decline()
                    .accept(new Declined(
                            DeclineCause.INVALID, Limits.fitText("the game does not take it: " + edited.getWhy())));
        } else {
            mirrors.take(mirror, mirror.check(edited.getContent()));
            worker.dirty(mirror);
            askAgain(proposal, edited.getOutcome() == EditOutcome.APPLIED);
        }
    }

    private void askAgain(Proposal proposal, boolean applied) {
        Mirror mirror = proposal.mirror();
        var place = worker.placeOf(mirror);
        answered = proposal;
        isApplied = applied;
        try {
            proposal.retry().run();
        } finally {
            answered = null;
        }
        if (!applied || !worker.holds(mirror)) return;
        boolean agrees = (proposal.edit().getPose() == null || mirror.isPoseNew)
                && proposal.edit().getFields().stream()
                        .allMatch(field -> field.getAfter().equals(ByteBuffer.wrap(mirror.values()[field.getField()])));
        if (!agrees) {
            mirrors.putBack(mirror);
        } else if (mirror.isPoseNew || !place.equals(worker.placeOf(mirror))) {
            mirrors.tellMove(
                    mirror,
                    place.scope(),
                    mirror.isPoseNew && (proposal.edit().getPose() == null || mirror.posesOnTheWay > 0));
        }
    }

    private Edit editOf(Mirror mirror, PatchWanted wanted, Consumer<Object> change) {
        Mirror changed = mirror.copy();
        change.accept(changed);
        List<FieldEdit> fields = IntStream.range(0, mirror.values().length)
                .filter(i -> !Arrays.equals(mirror.values()[i], changed.values()[i]))
                .mapToObj(i ->
                        new FieldEdit(i, ByteBuffer.wrap(mirror.values()[i]), ByteBuffer.wrap(changed.values()[i])))
                .toList();
        return new Edit(
                ++lastId,
                mirror.id,
                fields,
                changed.isPoseNew ? Translation.write(changed.pose) : null,
                changed.isPoseNew ? Translation.write(changed.velocity) : null,
                wanted.getPatch().getSavedBy(),
                wanted.getPatch().getReason());
    }
}
