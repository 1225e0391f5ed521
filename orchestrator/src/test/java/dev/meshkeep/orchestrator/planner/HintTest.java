package dev.meshkeep.orchestrator.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HintTest {
    @Test
    void readsEveryPartHoweverItIsSpaced() {
        Hint hint = new Hint(2, "Keep", 0.5, true);
        assertThat(hint).hasToString("x2,group=Keep,seam=0.5,dedicated");
        assertThat(Hint.parse(hint.toString())).isEqualTo(hint);
        assertThat(Hint.parse(" Dedicated, seam = .5 ,COST=2.0, group= Keep,")).isEqualTo(hint);
        assertThat(Hint.parse(" ")).isEqualTo(Hint.NONE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dedicatd",
                "x",
                "x0",
                "x-1",
                "xNaN",
                "x2f",
                "x1e999",
                "2x",
                "seam=1.5",
                "seam",
                "group=",
                "dedicated=false",
                "group=a seam=1",
                "group=a;x2",
                "group=keep dedicated",
                "group=keep x2"
            })
    void refusesAMistakeAndQuotesIt(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Hint.parse(text)).withMessageContaining('"' + text + '"');
    }

    @Test
    void refusesWhatIsAmbiguous() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Hint.parse("x2,cost=3"))
                .withMessageContaining("twice");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Hint.parse("x1,5"))
                .withMessageContaining("\"5\"");
    }
}
