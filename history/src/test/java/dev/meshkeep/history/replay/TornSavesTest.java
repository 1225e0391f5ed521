package dev.meshkeep.history.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.checkpoint.log.Version;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Cuts through a save of two entities that sends a message. Only the sender's version names all three. */
class TornSavesTest {
    private static final String MAIL = MessageRecords.keyOf("bob", "1");
    private static final Version SENDER = version("ada", "ada", "crate", MAIL);
    private static final Version CRATE = version("crate", "ada", "crate");
    private static final Version MESSAGE = version(MAIL, "ada", MAIL);

    private static Version version(String key, String... members) {
        Transaction save = new Transaction(
                "gift",
                7L,
                1L,
                Stream.of(members)
                        .map(member -> new TransactionMember(member, 1L))
                        .toList());
        return new Version(
                key,
                0,
                1,
                new EntityRecord(1L, 1L, 0L, 1L, 0L, 0L, Change.SAVED, 1L, "", "", save, MessageRecords.blank()));
    }

    private static Set<String> leftOutOf(Version... beforeCut) {
        TornSaves torn = new TornSaves();
        Stream.of(beforeCut).forEach(torn::see);
        return torn.resolve(new TornSaves.Log() {
                    @Override
                    public Set<TornSaves.Member> unreached(Set<TornSaves.Member> members) {
                        return members;
                    }

                    @Override
                    public void atomicSavesAfter(long timeMs, Consumer<Version> action) {
                        Stream.of(beforeCut).forEach(action);
                    }
                })
                .from()
                .keySet();
    }

    @Test
    void aSendIsWholeOnlyWithEveryMemberThatAnyVersionNames() {
        assertThat(leftOutOf(CRATE, SENDER)).containsExactlyInAnyOrder("ada", "crate");
        assertThat(leftOutOf(MESSAGE, SENDER)).containsExactlyInAnyOrder("ada", MAIL);
        assertThat(leftOutOf(MESSAGE, CRATE)).containsExactlyInAnyOrder("crate", MAIL);
        assertThat(leftOutOf(MESSAGE, CRATE, SENDER)).isEmpty();
    }
}
