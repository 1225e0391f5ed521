package dev.meshkeep.worker.internal;

import dev.meshkeep.worker.AgentSettings;
import dev.meshkeep.worker.WorkerListener;
import dev.meshkeep.worker.internal.game.Announcer;
import dev.meshkeep.worker.internal.game.Callbacks;
import dev.meshkeep.worker.internal.game.Counters;
import dev.meshkeep.worker.internal.game.PlannerHints;
import dev.meshkeep.worker.internal.game.ThreadGuard;
import dev.meshkeep.worker.internal.watching.Watches;
import dev.meshkeep.worker.link.Network;

/** What a worker's process keeps from one incarnation to the next. */
record AgentContext(
        AgentSettings settings,
        Network network,
        ThreadGuard guard,
        Callbacks callbacks,
        Announcer announcer,
        Counters counters,
        PlannerHints hints,
        Watches watches) {

    static AgentContext of(AgentSettings settings, Network network, WorkerListener listener) {
        ThreadGuard guard = new ThreadGuard();
        Counters counters = new Counters();
        Callbacks callbacks = new Callbacks(network, settings.onError(), counters);
        Announcer announcer = new Announcer(listener, callbacks, counters);
        return new AgentContext(
                settings,
                network,
                guard,
                callbacks,
                announcer,
                counters,
                new PlannerHints(guard),
                new Watches(callbacks, guard));
    }
}
