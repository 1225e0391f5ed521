package dev.meshkeep.ops.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.meshkeep.ops.cli.Json;
import dev.meshkeep.server.errors.UserError;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AssignmentsTest {
    private static final String PLAYER = """
            {"record": {"name": "Ada", "position": [0, 0, 0]},
             "fields": [{"name": "Player.gold", "type": "int"},
                        {"name": "Player.title", "type": "nullable<string>"},
                        {"name": "Player.bag", "type": "list<record>"}]}""";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gold+=5;gold+=5         | /add/gold     | 10
            gold+=5;gold-=7;gold+=5 | /add/gold     | 3
            bag=[{"count":2}]       | /fields/bag   | [{"count":2}]
            title=007               | /fields/title | "007"
            title=[GM] Ada          | /fields/title | "[GM] Ada"
            motto=[GM] Ada          | /fields/motto | "[GM] Ada"
            .name=[GM] Ada          | /record/name  | "[GM] Ada"
            """)
    void wordsBecomeTheValuesThatTheyMean(String words, String path, String json) throws JsonProcessingException {
        assertThat(changesOf(words).at(path)).hasToString(json);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gold=1;gold=2               | sets gold twice
            bag=[{"count":1,"count":2}] | Duplicate field 'count'
            bag=[{"count":1},]          | the value of bag is not JSON
            .position=[0 1 0]           | the value of .position is not JSON
            """)
    void aSlipIsNamed(String words, String message) {
        assertThatThrownBy(() -> changesOf(words)).isInstanceOf(UserError.class).hasMessageContaining(message);
    }

    private static JsonNode changesOf(String words) throws JsonProcessingException {
        Object changes = Assignments.changesOf(List.of(words.split(";", -1)), Json.parse(PLAYER));
        return Json.parse(Json.MAPPER.writeValueAsString(changes));
    }
}
