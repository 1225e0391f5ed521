package dev.meshkeep.sidecar.game;

import dev.meshkeep.sidecar.Sample;
import dev.meshkeep.sidecar.Script;
import dev.meshkeep.sidecar.protocol.Command;
import dev.meshkeep.sidecar.protocol.ContainerGained;
import dev.meshkeep.sidecar.protocol.ContainerTaken;
import dev.meshkeep.sidecar.protocol.Convert;
import dev.meshkeep.sidecar.protocol.Converted;
import dev.meshkeep.sidecar.protocol.Event;
import dev.meshkeep.sidecar.protocol.Hello;
import dev.meshkeep.sidecar.wire.Protocol;
import dev.meshkeep.testkit.TestMesh;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** A session on a test mesh. */
final class ScriptedGame extends Script implements Outlet {
    private final TestMesh mesh;
    private final GameSession session;
    private final Function<Convert, Converted> steps;
    private final Queue<String> gained = new ArrayDeque<>();

    boolean takesContainers = true;

    ScriptedGame(TestMesh mesh, String id) {
        this(mesh, Sample.hello(id), request -> new Converted(List.of(), "it has no steps"));
    }

    ScriptedGame(TestMesh mesh, Hello hello, Function<Convert, Converted> steps) {
        this.mesh = mesh;
        this.steps = steps;
        session = new GameSession(hello, this, new Random(mesh.elapsed().toNanos()));
        mesh.addWorker(hello.getWorker(), session::configure, session::attach);
        mesh.everyFrame(hello.getWorker(), () -> {
            session.afterPoll();
            while (takesContainers && !gained.isEmpty()) send(0, new ContainerTaken(gained.remove()));
            session.beforePoll();
        });
    }

    long footprintBytes() {
        return session.footprintBytes();
    }

    @Override
    public void send(long call, Object command) {
        session.apply(Sample.throughTheWire(Protocol.COMMANDS, new Command(call, command)));
    }

    @Override
    public void tell(Object event) {
        if (event instanceof ContainerGained container)
            gained.add(container.getArea().getId());
        heard(Sample.throughTheWire(Protocol.EVENTS, new Event(event)).getBody());
    }

    @Override
    public Converted convert(Convert request) {
        return steps.apply(request);
    }

    @Override
    public void wake() {}

    @Override
    protected void await(BooleanSupplier condition) {
        mesh.runUntil(condition);
    }
}
