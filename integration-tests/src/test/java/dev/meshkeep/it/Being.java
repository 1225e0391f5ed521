package dev.meshkeep.it;

import dev.meshkeep.worker.Persist;

/** Gives {@link Sample} an inherited field. */
class Being {
    @Persist
    int hitPoints = 41;
}
