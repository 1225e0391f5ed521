package dev.meshkeep.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MessageJsonTest {
    record Order(Set<String> items, Set<String> steps) {}

    @Test
    void onlyASetWithoutAnOrderIsSorted() {
        List<String> items = List.of("sword", "apple", "rope", "lamp");

        assertThat(MessageJson.of(new Order(new HashSet<>(items), new LinkedHashSet<>(items))))
                .hasToString(
                        "{\"items\":[\"apple\",\"lamp\",\"rope\",\"sword\"],\"steps\":[\"sword\",\"apple\",\"rope\",\"lamp\"]}");
    }
}
