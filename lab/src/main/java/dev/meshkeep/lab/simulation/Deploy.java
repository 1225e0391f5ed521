package dev.meshkeep.lab.simulation;

import java.util.Optional;

/** Replaces the workers with a new build one by one, and may turn round half-way. It ends on the new build. */
final class Deploy {
    private final World world;

    Deploy(World world) {
        this.world = world;
    }

    void start() {
        world.timeline.after(world.random.nextLong(5_000_000_000L), () -> roll(world.secondBuild, 0));
    }

    /** Stops one worker of the old build, if there is any, and says whether there was. */
    boolean finish() {
        world.deployed = world.secondBuild;
        Optional<Server> old = world.living().stream()
                .filter(server -> server.build.version() == 1)
                .findFirst();
        old.ifPresent(server -> server.worker.requestDrain());
        return old.isPresent();
    }

    private void roll(Build build, int step) {
        if (!world.playing) return;
        world.deployed = build;
        world.living().stream()
                .filter(server -> server.build.version() != build.version())
                .findFirst()
                .ifPresent(server -> server.worker.requestDrain());
        boolean turnsRound = step == 1 && world.random.nextBoolean();
        world.timeline.after(world.random.nextLong(1_000_000_000L, 5_000_000_000L), () -> {
            world.supervise();
            if (turnsRound && world.playing) world.meet(HardCase.DEPLOY_ROLLED_BACK);
            roll(turnsRound ? world.firstBuild : build, step + 1);
        });
    }
}
