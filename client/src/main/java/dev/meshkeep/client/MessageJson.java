package dev.meshkeep.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import dev.meshkeep.client.json.RecordJson;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;

/** A message's JSON. A repeat must give the same, and a set without an order of its own has another in each process. */
final class MessageJson {
    private static final class InOrder extends StdConverter<Set<?>, List<JsonNode>> {
        @Override
        public List<JsonNode> convert(Set<?> set) {
            boolean isOrdered = set instanceof SortedSet || set instanceof LinkedHashSet;
            List<JsonNode> items = set.stream().map(MessageJson::of).toList();
            return isOrdered
                    ? items
                    : items.stream()
                            .sorted(Comparator.comparing(JsonNode::toString))
                            .toList();
        }
    }

    private static final ObjectMapper MAPPER = RecordJson.MAPPER
            .copy()
            .registerModule(new SimpleModule().addSerializer(Set.class, new StdDelegatingSerializer(new InOrder())));

    private MessageJson() {}

    static JsonNode of(Object body) {
        return MAPPER.valueToTree(body);
    }
}
