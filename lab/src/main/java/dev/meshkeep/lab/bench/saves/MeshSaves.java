package dev.meshkeep.lab.bench.saves;

import dev.meshkeep.lab.bench.load.Meter;
import dev.meshkeep.lab.bench.load.SavingWorker;
import dev.meshkeep.lab.bench.load.Traffic;
import dev.meshkeep.lab.rig.Rig;
import dev.meshkeep.lab.rig.ServiceProcess;
import dev.meshkeep.schemas.MeshConfig;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Meshkeep as {@code start} runs it, in a process of its own, with one worker in this one. */
final class MeshSaves implements Contender {
    /** By default Kafka would put off its compaction until an hour after the run. */
    private static final String HISTORY_WINDOW = "10s";

    private final Rig rig = new Rig();
    private final ServiceProcess service;
    private final SavingWorker worker;
    private final long versionsBefore;

    MeshSaves(Traffic traffic) {
        Map<String, String> settings = new HashMap<>(traffic.settings(rig));
        settings.put("history-window", HISTORY_WINDOW);
        service = rig.service("service", settings).awaitReady();
        worker = new SavingWorker(MeshConfig.load(service.folder().clientProperties()), traffic).populate();
        versionsBefore = worker.versionsIn(service, rig);
    }

    @Override
    public List<Integer> depths() {
        return List.of(1_000, 2_500, 5_000, 8_000, 12_000, 20_000);
    }

    /** Two JVMs compile on the cores that they are measured on. */
    @Override
    public int warmUpFactor() {
        return 10;
    }

    @Override
    public Meter.Result run(int inFlight, Duration warmUp, Duration spell) {
        return worker.flood(inFlight, SavingWorker.Call.DIRTY_AND_FLUSH, warmUp, spell, service);
    }

    Meter.Result runSaveNow(int inFlight, Duration warmUp, Duration spell) {
        return worker.flood(inFlight, SavingWorker.Call.SAVE_NOW, warmUp, spell, service);
    }

    @Override
    public long counted() {
        return worker.saves();
    }

    @Override
    public long stored() {
        return worker.versionsIn(service, rig) - versionsBefore;
    }

    @Override
    public void close() {
        try (Rig closing = rig) {
            worker.close();
        }
    }
}
