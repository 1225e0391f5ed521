package dev.meshkeep.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.meshkeep.sidecar.protocol.Arrived;
import dev.meshkeep.sidecar.protocol.Done;
import dev.meshkeep.sidecar.protocol.Failed;
import dev.meshkeep.sidecar.protocol.Joined;
import dev.meshkeep.sidecar.protocol.Place;
import dev.meshkeep.sidecar.protocol.Spawn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** A game whose every frame a test spells out. Events wait until the test takes them. */
public abstract class Script {
    private final List<Object> events = new ArrayList<>();
    private long lastId;
    private String keyPrefix = "";

    public abstract void send(long call, Object command);

    /** Lets the sidecar run until a condition holds. */
    protected abstract void await(BooleanSupplier condition);

    public List<Object> events() {
        return events;
    }

    public long newId() {
        return ++lastId;
    }

    public void send(Object command) {
        send(0, command);
    }

    public long begin(Object command) {
        long call = newId();
        send(call, command);
        return call;
    }

    /** The result of a call that must succeed. */
    public Object call(Object command) {
        return resultOf(begin(command));
    }

    public Object resultOf(long call) {
        Object outcome = outcomeOf(call);
        assertThat(outcome).isInstanceOf(Done.class);
        return ((Done) outcome).getResult();
    }

    public Failed failureOf(long call) {
        Object outcome = outcomeOf(call);
        assertThat(outcome).isInstanceOf(Failed.class);
        return (Failed) outcome;
    }

    public long spawn(int type, long gold, Place place) {
        long id = newId();
        call(new Spawn(id, type, Sample.gold(gold), place, 0L));
        return id;
    }

    public long claim(String key) {
        call(Sample.login(key));
        return take(Arrived.class, arrived -> arrived.getKey().equals(key)).getEntity();
    }

    /** The name that the protocol gives a spawn or a timer. */
    public String nameOf(long id) {
        return keyPrefix + "%012x".formatted(id);
    }

    public <T> T take(Class<T> type) {
        return take(type, event -> true);
    }

    public <T> T take(Class<T> type, Predicate<T> which) {
        await(() -> waiting(type).stream().anyMatch(which));
        T event = waiting(type).stream().filter(which).findFirst().orElseThrow();
        events.remove(event);
        return event;
    }

    public <T> List<T> waiting(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    protected void heard(Object event) {
        if (event instanceof Joined joined) keyPrefix = joined.getKeyPrefix();
        events.add(event);
    }

    private Object outcomeOf(long call) {
        return take(
                Object.class,
                event -> (event instanceof Done done && done.getCall() == call)
                        || (event instanceof Failed failed && failed.getCall() == call));
    }
}
