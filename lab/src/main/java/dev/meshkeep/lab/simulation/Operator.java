package dev.meshkeep.lab.simulation;

import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.history.editing.BulkEdit;
import dev.meshkeep.history.editing.Editor;
import dev.meshkeep.history.editing.FieldEdits;
import dev.meshkeep.history.imports.Importer;
import dev.meshkeep.lab.simulation.Thing.Facts;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.engine.CompiledQuery;
import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.entity.Patches;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.testkit.internal.MemoryReader;
import dev.meshkeep.testkit.internal.MemoryTool;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** Edits, deletes and imports at random during play, with the service's own procedures. The service may crash in any. */
final class Operator {
    private final World world;
    private final ToolChecks checks;
    private final RandomGenerator random;
    private final MemoryReader reader;
    private final Editor editor;
    private final Set<MemoryTool> busy = new HashSet<>();
    private final RollbackOperator rollbacks;

    Operator(World world) {
        this.world = world;
        checks = world.store.tools;
        random = world.random;
        reader = new MemoryReader(world.mesh.storeService());
        editor = new Editor(
                reader, world.mesh.broker()::catalog, world.mesh.broker().partitions(), Limits.DEFAULT_MAX_STATE_BYTES);
        rollbacks = new RollbackOperator(world, reader, this::newTool);
    }

    void start() {
        rollbacks.start();
        List<Runnable> kinds = List.of(
                () -> withThing(this::give),
                () -> withThing(this::give),
                this::setStamp,
                this::move,
                () -> withThing(this::delete),
                this::load);
        world.timeline.every(random.nextLong(100, 600) * 1_000_000, () -> {
            if (world.playing) world.any(kinds).run();
            return world.playing;
        });
    }

    boolean isAtRest() {
        return busy.stream().allMatch(MemoryTool::isCrashed) && rollbacks.areFinished();
    }

    void give(String key) {
        withThing(key, this::give);
    }

    void delete(String key) {
        withThing(key, this::delete);
    }

    private void give(StoredEntity stored) {
        String reason = ToolChecks.GIFT + world.newId();
        // The command refuses a type that no worker has declared yet, as of an early import.
        if (world.bulkEdits && isDeclared(stored)) {
            giveInBulk(stored, reason);
            return;
        }
        Entity entity = stored.record().getEntity();
        FieldEdits gift = random.nextBoolean()
                ? new FieldEdits(Map.of(), Map.of("gifts", BigDecimal.ONE), Map.of())
                : new FieldEdits(Map.of("gifts", Facts.of(entity).gifts() + 1), Map.of(), Map.of());
        edit(stored, gift, entity, reason, acknowledged -> checks.giftEnded(reason, acknowledged));
    }

    private boolean isDeclared(StoredEntity stored) {
        return new FieldCatalog(world.mesh.broker().catalog())
                .typeNames()
                .contains(stored.record().getEntity().getTypeName());
    }

    /** As a bulk edit does, which is then resumed as if its journal had not heard the outcome. A request may still be on its way. */
    private void giveInBulk(StoredEntity stored, String reason) {
        SchemaCatalog catalog = world.mesh.broker().catalog();
        CompiledQuery filter = new FieldCatalog(catalog)
                .compile(EntityQuery.of(stored.record().getEntity().getTypeName()));
        FieldEdits gift = new FieldEdits(Map.of(), Map.of("gifts", BigDecimal.ONE), Map.of());
        BulkEdit job = new BulkEdit(
                new BulkEdit.Job(filter, gift, true, "operator", reason),
                reader,
                catalog,
                world.mesh.broker().partitions(),
                Limits.DEFAULT_MAX_STATE_BYTES);
        long version = stored.record().getVersion();
        AtomicBoolean resumed = new AtomicBoolean();
        run(
                () -> job.edit(new BulkEdit.Target(stored.key(), version, false), () -> !resumed.get())
                        .then(outcome -> {
                            if (outcome.result() == BulkEdit.Result.EDITED) checks.giftEnded(reason, true);
                            return Procedure.done(outcome);
                        }),
                ended -> {});
        world.timeline.after(random.nextLong(1_000_000_000), () -> {
            resumed.set(true);
            if (world.playing)
                run(() -> job.edit(new BulkEdit.Target(stored.key(), version, true), () -> true), ended -> {});
        });
    }

    /** Play raises the stamp too, often without saving, and it must never fall. */
    private void setStamp() {
        withThing(stored -> {
            Entity entity = stored.record().getEntity();
            String name = Patches.parse(entity, world.mesh.broker().catalog()).version() == 1 ? "stamp" : "changes";
            edit(
                    stored,
                    new FieldEdits(Map.of(name, Facts.of(entity).stamp() + 1), Map.of(), Map.of()),
                    entity,
                    "",
                    acknowledged -> {});
        });
    }

    /** Its holder can move an entity, and has to let go for a change of its type's number. What is set aside is just released. */
    private void move() {
        withThing(stored -> {
            Entity moved = Entities.copy(stored.record().getEntity());
            if (moved.getSceneId() != 0) return;
            moved.setLocation(new Location("", world.any(World.CONTAINERS), "", ""));
            if (random.nextInt(3) == 0) moved.setTypeId(moved.getTypeId() + 1);
            if (stored.record().getUnloadedUnder() != 0) moved = stored.record().getEntity();
            edit(stored, FieldEdits.NONE, moved, "", acknowledged -> {});
        });
    }

    private void edit(StoredEntity stored, FieldEdits fields, Entity wanted, String reason, Consumer<Boolean> onEnd) {
        Editor.Terms terms = new Editor.Terms(stored.key(), null, true, "operator", reason);
        Entity seen = stored.record().getEntity();
        run(
                () -> editor.edit(
                        terms, fields.toPatch(seen, wanted, world.mesh.broker().catalog(), terms)),
                acknowledged -> {
                    if (stored.record().getHolder() != 0)
                        world.meet(acknowledged ? HardCase.EDIT_IN_PLAY : HardCase.EDIT_CONFLICT);
                    onEnd.accept(acknowledged);
                });
    }

    /** It has no items at the version that is deleted, so none may be lost with it. */
    private void delete(StoredEntity stored) {
        Facts facts = Facts.of(stored.record().getEntity());
        if (!facts.items().isEmpty() || !stored.key().matches("(crate|ship):.*-.*")) return;
        world.store.doom(stored.key(), facts.id());
        Editor.Terms terms = new Editor.Terms(stored.key(), stored.record().getVersion(), true, "operator", "");
        run(() -> editor.delete(terms), deleted -> {
            if (deleted) world.meet(HardCase.DELETED_BY_A_TOOL);
        });
    }

    /** A crate from another world, whose state has no stamp. It is fleeting, so it gets no items that a later import could replace. */
    private void load() {
        boolean keeps = random.nextBoolean();
        Entity crate = Entity.newBuilder()
                .setTypeName("crate")
                .setLocation(new Location("", world.any(World.CONTAINERS), "", ""))
                .setMotion(Motion.newBuilder().build())
                .setState(ByteBuffer.wrap(Thing.fleetingState(world.newId())))
                .build();
        EntityRecord record = EntityRecord.newBuilder()
                .setEpoch(1)
                .setVersion(7)
                .setChange(Change.SAVED)
                .setSavedAt(1)
                .setSavedBy(keeps ? ToolChecks.KEEPS : "")
                .setEntity(crate)
                .build();
        Edit edit = Importer.editOf(record, keeps ? Importer.Existing.KEEP : Importer.Existing.REPLACE);
        run(
                () -> Procedure.ask(Procedure.Ask.of("crate:imported" + random.nextInt(2), edit)),
                answered -> world.meet(HardCase.IMPORT));
    }

    private <T> void run(Supplier<Procedure<T>> procedure, Consumer<Boolean> onEnd) {
        MemoryTool tool = newTool();
        Consumer<Boolean> end = succeeded -> {
            busy.remove(tool);
            onEnd.accept(succeeded);
        };
        busy.add(tool);
        tool.run(procedure, result -> end.accept(true), failure -> end.accept(false));
        if (random.nextInt(6) == 0) world.timeline.after(random.nextLong(400_000_000), tool::crash);
    }

    private MemoryTool newTool() {
        MemoryTool tool = new MemoryTool(world.mesh);
        checks.senders.add(tool.sender());
        return tool;
    }

    private void withThing(String key, Consumer<StoredEntity> action) {
        reader.get(key)
                .filter(stored -> !Facts.of(stored.record().getEntity()).equals(Facts.NONE))
                .ifPresent(action);
    }

    private void withThing(Consumer<StoredEntity> action) {
        List<String> keys = world.store.all().entrySet().stream()
                .filter(one ->
                        !one.getValue().isGone() && !one.getValue().facts().equals(Facts.NONE))
                .map(Map.Entry::getKey)
                .toList();
        if (!keys.isEmpty()) reader.get(world.any(keys)).ifPresent(action);
    }
}
