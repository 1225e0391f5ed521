package dev.meshkeep.server.tools;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.history.rollback.Step;
import dev.meshkeep.history.versions.Difference;
import dev.meshkeep.history.versions.State;
import dev.meshkeep.schemas.entity.Entities;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The steps of a rollback as people want to see them: what loses the most first, and with the values. */
record StepViews(Function<Entity, State> states) {
    /** What a step does to its entity, the gravest first. */
    enum Effect {
        DELETES,
        RECREATES,
        CHANGES,
        MOVES,
        NONE;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        static Effect of(Step step) {
            Entity now = step.replaced();
            if (step.action() == Step.Action.DELETE) return DELETES;
            if (step.action() == Step.Action.RECREATE) return RECREATES;
            if (!step.action().writes() || step.entity().equals(now)) return NONE;
            if (now == null) return CHANGES;
            Entity movedBack = Entities.copy(now);
            movedBack.setMotion(step.entity().getMotion());
            Location then = step.entity().getLocation();
            movedBack.setLocation(new Location(
                    now.getLocation().getScope(),
                    then.getContainer(),
                    then.getPart(),
                    now.getLocation().getCarrier()));
            return movedBack.equals(step.entity()) ? MOVES : CHANGES;
        }
    }

    /** So many steps of each effect have their values, and are listed however many graver ones there are. */
    private static final int SHARE = 100;

    ArrayNode listOf(List<Step> steps) {
        Map<Effect, List<Step>> byEffect = steps.stream()
                .collect(Collectors.groupingBy(Effect::of, () -> new EnumMap<>(Effect.class), Collectors.toList()));
        int room = EntityViews.MAX_LISTED
                - byEffect.values().stream()
                        .mapToInt(alike -> Math.min(alike.size(), SHARE))
                        .sum();
        ArrayNode list = RecordJson.MAPPER.createArrayNode();
        for (Map.Entry<Effect, List<Step>> alike : byEffect.entrySet()) {
            for (int i = 0; i < alike.getValue().size() && (i < SHARE || room-- > 0); i++) {
                Step step = alike.getValue().get(i);
                list.add(named(step.key(), step.action(), step.detail())
                        .put("effect", alike.getKey().label())
                        .putPOJO("differences", i < SHARE ? differencesOf(step) : null));
            }
        }
        return list;
    }

    static Map<String, Long> countsOf(List<Step> steps) {
        return steps.stream()
                .collect(Collectors.groupingBy(step -> Effect.of(step).label(), TreeMap::new, Collectors.counting()));
    }

    static ObjectNode named(String key, Step.Action action, String detail) {
        return RecordJson.MAPPER
                .createObjectNode()
                .put("key", MessageRecords.subjectOf(key))
                .put("message", MessageRecords.isKey(key) ? MessageRecords.idOf(key) : null)
                .put("action", action.name().toLowerCase(Locale.ROOT))
                .put("detail", detail);
    }

    private List<Difference> differencesOf(Step step) {
        if (MessageRecords.isKey(step.key())) return List.of();
        return switch (step.action()) {
            case DELETE -> Difference.between(step.entity(), null, states);
            case RECREATE, RESTORE -> Difference.between(step.replaced(), step.entity(), states);
            case SET_DOWN, LEAVE, UNCHANGED -> List.of();
        };
    }
}
