package dev.meshkeep.checkpoint.request;

import dev.meshkeep.checkpoint.request.Procedure.Ask;
import dev.meshkeep.schemas.AtomicParts;
import dev.meshkeep.schemas.Topics;
import dev.meshkeep.schemas.event.Fence;
import dev.meshkeep.schemas.event.Finish;
import dev.meshkeep.schemas.event.Freeze;
import dev.meshkeep.schemas.event.Frozen;
import dev.meshkeep.schemas.event.Part;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Ends an incarnation: freezes it everywhere, finishes the atomic batches that it began, and only then takes its records. Anyone
 * may start it again at any point, or run it beside another.
 */
public record Fencing(long incarnation, int partitions) {
    public static Procedure<List<Object>> of(long incarnation, int partitions) {
        return new Fencing(incarnation, partitions).run();
    }

    private Procedure<List<Object>> run() {
        // The home goes last: any part that another partition has accepted then has its intent there.
        List<Ask> others = IntStream.range(0, partitions)
                .filter(partition -> partition != home())
                .mapToObj(partition -> Ask.of(partition, new Freeze(incarnation, 0L)))
                .toList();
        return Procedure.ask(others).then(frozen -> finishFrom(0));
    }

    private Procedure<List<Object>> finishFrom(long from) {
        return Procedure.ask(Ask.of(home(), new Freeze(incarnation, from))).then(answer -> {
            Frozen page = (Frozen) Procedure.accepted(List.of(answer)).get(0);
            return Procedure.ask(finishes(page))
                    .then(done -> page.getNext() == 0 ? letGo() : finishFrom(page.getNext()));
        });
    }

    private List<Ask> finishes(Frozen page) {
        Map<Integer, List<Part>> byPartition = page.getParts().stream()
                .collect(Collectors.groupingBy(
                        part -> Topics.partitionOf(part.getKey(), partitions), TreeMap::new, Collectors.toList()));
        return byPartition.entrySet().stream()
                .map(parts -> Ask.of(parts.getKey(), new Finish(incarnation, page.getWorker(), parts.getValue())))
                .toList();
    }

    private Procedure<List<Object>> letGo() {
        return Procedure.askEach(partitions, new Fence(incarnation))
                .then(answers -> Procedure.done(Procedure.accepted(answers)));
    }

    private int home() {
        return AtomicParts.homeOf(incarnation, partitions);
    }
}
