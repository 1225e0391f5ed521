package dev.meshkeep.lab.conformance;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What an SDK must get right. */
public enum Scenario {
    RESTORE(true, Scenarios::restore),
    HANDOVER_WITH_CARGO(true, Scenarios::handoverWithCargo),
    TRADE_ACROSS_A_HANDOVER(true, Scenarios::tradeAcrossAHandover),
    MESSAGES(false, Scenarios::messages),
    LOGIN_ELSEWHERE(false, Scenarios::loginElsewhere),
    FENCE(true, Scenarios::fence),
    DEATH_OF_THE_SIDECAR(false, Scenarios::deathOfTheSidecar),
    LEAVING(true, Scenarios::leaving);

    private final boolean isBasic;

    @SuppressWarnings("ImmutableEnumChecker") // They are static methods.
    private final Consumer<Stage> script;

    Scenario(boolean isBasic, Consumer<Stage> script) {
        this.isBasic = isBasic;
        this.script = script;
    }

    public static List<Scenario> chosen(boolean onlyBasic) {
        return Stream.of(values())
                .filter(scenario -> scenario.isBasic || !onlyBasic)
                .toList();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    void play(Stage stage) {
        script.accept(stage);
    }
}
