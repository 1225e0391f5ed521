package dev.meshkeep.orchestrator.mesh;

import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Heartbeat;
import dev.meshkeep.schemas.event.Lifetime;
import dev.meshkeep.schemas.event.PublishedSchema;
import dev.meshkeep.schemas.event.Report;
import dev.meshkeep.state.Fit;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.StateSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Publishes the schemas of the builds that join, and keeps out a build that cannot read what the mesh holds. */
final class Schemas {
    private static final int MAX_TYPES = 65_536;

    private final AssignmentTable table;
    private final InvalidTelemetry invalid;

    Schemas(AssignmentTable table, InvalidTelemetry invalid) {
        this.table = table;
        this.invalid = invalid;
    }

    /** The sound ones among those of a heartbeat. */
    List<StateSchema> declaredBy(Heartbeat heartbeat) {
        List<StateSchema> schemas = new ArrayList<>();
        heartbeat.getTypes().stream()
                .limit(MAX_TYPES)
                .forEach(type -> invalid.passes(heartbeat.getWorker(), () -> {
                    Limits.checkKey("type name", type.getName());
                    schemas.add(new StateSchema(type));
                }));
        return schemas;
    }

    /**
     * Why a build may not join, if a change of a type has left stored records behind. A build that is merely older than
     * some records may join, since a deploy has to be able to run side by side and to be rolled back.
     */
    Optional<String> objection(List<StateSchema> build) {
        return build.stream()
                .filter(schema -> table.catalog.find(schema.fingerprint()) == null && isStored(schema))
                .flatMap(schema -> table.catalog.inUseFor(schema).stream()
                        .filter(writer -> writer.version() == schema.version())
                        .map(schema::reading))
                .filter(fit -> !fit.isAlways())
                .map(Fit::reason)
                .findFirst();
    }

    /** Indexes are no part of a fingerprint, so the build that joined last says which there are. */
    void publish(List<StateSchema> build) {
        build.stream()
                .filter(schema -> !table.catalog.has(schema))
                .forEach(schema -> write(schema, table.catalog.isInUse(schema.fingerprint())));
    }

    void reported(Report report) {
        for (long fingerprint : report.getSchemasUsed()) {
            StateSchema schema = table.catalog.find(fingerprint);
            if (schema != null && !table.catalog.isInUse(fingerprint)) write(schema, true);
        }
    }

    /** The world has no records any more. */
    void cleared() {
        table.under(Topics.SCHEMA_PREFIX, PublishedSchema.class).stream()
                .filter(PublishedSchema::getInUse)
                .forEach(published -> write(new StateSchema(published.getType()), false));
    }

    private void write(StateSchema schema, boolean inUse) {
        table.write(SchemaCatalog.keyOf(schema), new PublishedSchema(schema.info(), inUse));
    }

    private static boolean isStored(StateSchema schema) {
        return schema.info().getLifetime() != Lifetime.EPHEMERAL;
    }
}
