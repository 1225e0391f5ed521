package dev.meshkeep.worker.internal;

import dev.meshkeep.worker.WorkerListener;
import dev.meshkeep.worker.link.Network;

/** What a worker's process keeps from one incarnation to the next. */
record Surroundings(
        AgentSettings settings,
        Network network,
        Guard guard,
        Callbacks callbacks,
        Announcer announcer,
        Counters counters,
        Wishes wishes) {

    static Surroundings of(AgentSettings settings, Network network, WorkerListener listener) {
        Guard guard = new Guard();
        Counters counters = new Counters();
        Callbacks callbacks = new Callbacks(network, settings.onError(), counters);
        Announcer announcer = new Announcer(listener, callbacks, counters);
        return new Surroundings(settings, network, guard, callbacks, announcer, counters, new Wishes(guard));
    }
}
