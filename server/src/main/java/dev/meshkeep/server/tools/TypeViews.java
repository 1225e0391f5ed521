package dev.meshkeep.server.tools;

import dev.meshkeep.query.engine.FieldCatalog;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Shape;
import dev.meshkeep.state.SchemaCatalog;
import dev.meshkeep.state.Shapes;
import dev.meshkeep.state.StateSchema;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** What the game has declared, for a tool that makes forms from it. */
final class TypeViews {
    /** A {@link Shape}, without Avro's own getters. One that holds anything opaque is opaque. */
    record ShapeView(String kind, List<String> names, List<ShapeView> parts) {
        static ShapeView of(Shape shape) {
            if (Shapes.isOpaque(shape)) return new ShapeView("opaque", List.of(), List.of());
            return new ShapeView(
                    shape.getKind().name().toLowerCase(Locale.ROOT),
                    shape.getNames(),
                    shape.getParts().stream().map(ShapeView::of).toList());
        }

        static Map<String, ShapeView> of(Map<String, Shape> shapes) {
            Map<String, ShapeView> views = new TreeMap<>();
            shapes.forEach((name, shape) -> views.put(name, of(shape)));
            return views;
        }
    }

    /** @param messages the bodies of the messages that it handles, by their types */
    record TypeView(String name, Map<String, ShapeView> fields, Map<String, Map<String, ShapeView>> messages) {}

    private TypeViews() {}

    static List<TypeView> of(SchemaCatalog catalog) {
        return new FieldCatalog(catalog)
                .types().stream()
                        .map(type -> new TypeView(
                                type.name(), ShapeView.of(type.shapes()), messagesOf(type.name(), catalog)))
                        .toList();
    }

    private static Map<String, Map<String, ShapeView>> messagesOf(String entityType, SchemaCatalog catalog) {
        String prefix = MessageRecords.bodyType("");
        Map<String, Map<String, ShapeView>> bodies = new TreeMap<>();
        for (String name : catalog.typeNames()) {
            List<StateSchema> schemas = catalog.of(name);
            if (!name.startsWith(prefix) || schemas.isEmpty()) continue;
            String type = name.substring(prefix.length());
            if (catalog.find(MessageRecords.handlerSchema(entityType, type).fingerprint()) != null)
                bodies.put(
                        type,
                        ShapeView.of(schemas.get(schemas.size() - 1).info().getEntries()));
        }
        return bodies;
    }
}
