package dev.meshkeep.checkpoint.rollback;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.checkpoint.read.WorldReader;
import dev.meshkeep.checkpoint.replay.Archive;
import dev.meshkeep.checkpoint.replay.Origin;
import dev.meshkeep.checkpoint.replay.Past;
import dev.meshkeep.checkpoint.replay.Selection;
import dev.meshkeep.checkpoint.replay.World;
import dev.meshkeep.checkpoint.request.Requester;
import dev.meshkeep.checkpoint.request.UnavailableException;
import dev.meshkeep.checkpoint.rollback.Step.Action;
import dev.meshkeep.checkpoint.rule.EpochRule;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Refused;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A plan to put an entity, container or scope back as it was, with its cargo. Making one changes nothing.
 *
 * @param partners the trades since that it would undo on one side only, and so duplicate or lose what was traded
 * @param partnersComplete false if the trades since that time are no longer all kept
 */
public record Rollback(Origin origin, List<Step> steps, List<Partner> partners, boolean partnersComplete) {
    /** An atomic save in which an entity that is rolled back met one that is not. */
    public record Partner(String key, String with, String transaction, long at) {}

    private static final int MAX_PARTNERS = 100_000;

    /** Compares then with now.
     *
     * @param recent where to look for trades if the world is from a snapshot */
    public static Rollback plan(Selection selection, long timeMs, Archive archive, Past recent, WorldReader reader) {
        if (selection.kind() == Selection.Kind.WORLD)
            throw new IllegalArgumentException("name a key, a container or a scope");
        Archive.Moment moment = archive.at(timeMs, Selection.ALL);
        try (World world = moment.world()) {
            Past past = moment.past();
            if (past == null && world.origin().asOf() != timeMs) {
                throw new IllegalArgumentException(
                        "only snapshots reach back to %s; the last one before it is of %s, so ask for exactly that time"
                                .formatted(
                                        Instant.ofEpochMilli(timeMs),
                                        Instant.ofEpochMilli(world.origin().asOf())));
            }
            Affected affected = new Affected(selection, world, reader);
            Map<String, Step> steps = affected.steps();
            Map<String, Partner> partners = new LinkedHashMap<>();
            Consumer<Version> note = version -> addPartners(version, steps, partners);
            world.leftOut().forEach(note);
            Objects.requireNonNullElse(past, recent).atomicSavesAfter(timeMs, note);
            return new Rollback(
                    world.origin(),
                    steps.values().stream()
                            .sorted(Comparator.comparing(Step::action))
                            .toList(),
                    partners.values().stream()
                            .sorted(Comparator.comparingLong(Partner::at))
                            .toList(),
                    past != null && partners.size() < MAX_PARTNERS);
        }
    }

    /** Writes the plan, under new epochs, taking entities from the workers that hold them. Returns the refusals. */
    public List<Refused> apply(Requester requester, String by) {
        String reason = "rollback to " + Instant.ofEpochMilli(origin.asOf());
        List<Map.Entry<String, Edit>> edits = steps.stream()
                .filter(step -> step.action().writes())
                .map(step -> Map.entry(
                        step.key(),
                        new Edit(
                                step.action() == Action.DELETE ? null : step.entity(),
                                EpochRule.ANY,
                                EpochRule.ANY,
                                true,
                                false,
                                0L,
                                0L,
                                by,
                                reason)))
                .toList();
        // All are sent before any is awaited, so that the game has next to no time between the old world and the new.
        try {
            return UnavailableException.await(requester.edit(edits));
        } catch (UnavailableException e) {
            throw new UnavailableException(
                    "the rollback may be only partly done; run it again (%s)".formatted(e.getMessage()), e);
        }
    }

    private static void addPartners(Version version, Map<String, Step> steps, Map<String, Partner> partners) {
        if (!turnsBack(steps.get(version.key()))) return;
        Transaction save = version.record().getTransaction();
        for (TransactionMember member : save.getMembers()) {
            if (!turnsBack(steps.get(member.getKey())) && partners.size() < MAX_PARTNERS) {
                partners.putIfAbsent(
                        save.getWriter() + "/" + save.getSequence() + "/" + member.getKey(),
                        new Partner(version.key(), member.getKey(), save.getId(), version.loggedAt()));
            }
        }
    }

    private static boolean turnsBack(@Nullable Step step) {
        return step != null && step.action().turnsBack();
    }
}
