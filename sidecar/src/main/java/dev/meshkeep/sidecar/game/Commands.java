package dev.meshkeep.sidecar.game;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.cache.PutResult;
import dev.meshkeep.query.EntityQuery;
import dev.meshkeep.query.engine.QueryJson;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.sidecar.protocol.AreTogether;
import dev.meshkeep.sidecar.protocol.Ask;
import dev.meshkeep.sidecar.protocol.Bind;
import dev.meshkeep.sidecar.protocol.CacheGet;
import dev.meshkeep.sidecar.protocol.CacheGetOrCompute;
import dev.meshkeep.sidecar.protocol.CachePut;
import dev.meshkeep.sidecar.protocol.Claim;
import dev.meshkeep.sidecar.protocol.ClaimAll;
import dev.meshkeep.sidecar.protocol.Close;
import dev.meshkeep.sidecar.protocol.Command;
import dev.meshkeep.sidecar.protocol.Computed;
import dev.meshkeep.sidecar.protocol.ContainerTaken;
import dev.meshkeep.sidecar.protocol.Count;
import dev.meshkeep.sidecar.protocol.Drain;
import dev.meshkeep.sidecar.protocol.Edited;
import dev.meshkeep.sidecar.protocol.Flush;
import dev.meshkeep.sidecar.protocol.GiveUp;
import dev.meshkeep.sidecar.protocol.Handled;
import dev.meshkeep.sidecar.protocol.Hold;
import dev.meshkeep.sidecar.protocol.JoinGroup;
import dev.meshkeep.sidecar.protocol.LinkPortal;
import dev.meshkeep.sidecar.protocol.Locate;
import dev.meshkeep.sidecar.protocol.Move;
import dev.meshkeep.sidecar.protocol.Peek;
import dev.meshkeep.sidecar.protocol.PoseTaken;
import dev.meshkeep.sidecar.protocol.Preview;
import dev.meshkeep.sidecar.protocol.Query;
import dev.meshkeep.sidecar.protocol.Reject;
import dev.meshkeep.sidecar.protocol.Remove;
import dev.meshkeep.sidecar.protocol.ReportCost;
import dev.meshkeep.sidecar.protocol.Reserve;
import dev.meshkeep.sidecar.protocol.SaveNow;
import dev.meshkeep.sidecar.protocol.SeedOnce;
import dev.meshkeep.sidecar.protocol.Seeded;
import dev.meshkeep.sidecar.protocol.Send;
import dev.meshkeep.sidecar.protocol.Spawn;
import dev.meshkeep.sidecar.protocol.Tick;
import dev.meshkeep.sidecar.protocol.Together;
import dev.meshkeep.sidecar.protocol.Unstow;
import dev.meshkeep.sidecar.protocol.Update;
import dev.meshkeep.sidecar.protocol.Want;
import dev.meshkeep.sidecar.protocol.Watch;
import dev.meshkeep.sidecar.wire.Hangup;
import dev.meshkeep.worker.MeshException;
import dev.meshkeep.worker.Pending;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.Worker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Leads each command of a game that has joined to the part that applies it. */
final class Commands {
    private static final int CALL_BYTES = 400;

    private interface Handler<T> {
        void apply(long call, T command);
    }

    final Calls calls;
    final Mirrors mirrors;
    final Recalls recalls;
    final Messages messages;
    final Edits edits;
    final Containers containers;
    final Computations computations;
    private final Worker worker;
    private long putBytes;
    private final Map<Class<?>, Handler<Object>> handlers = new HashMap<>();

    Commands(Outlet outlet, Worker worker, RemoteGame.Core core, Declarations declarations, String keyPrefix) {
        this.worker = worker;
        calls = new Calls(outlet);
        mirrors = new Mirrors(outlet, worker, core);
        recalls = new Recalls(outlet, worker, mirrors);
        edits = new Edits(outlet, worker, mirrors);
        computations = new Computations(outlet, worker);
        Claims claims = new Claims(worker, core, declarations, calls, mirrors, recalls);
        Mutations mutations = new Mutations(declarations, mirrors, claims::reservation, keyPrefix);
        messages = new Messages(outlet, worker, declarations, calls, mirrors, mutations);
        containers = new Containers(outlet, worker, core, calls, mirrors, mutations);
        addWrites(new Writes(worker, core, calls, mirrors, mutations));
        addClaims(claims);
        addAnswers();
        addLookUps();
        addHints(new Subscriptions(outlet, worker, declarations, calls, mirrors));
        addCache();
    }

    /** About how much of the heap the game's entities and calls take. */
    long bytes() {
        return mirrors.bytes() + (long) CALL_BYTES * calls.count() + putBytes;
    }

    void apply(Command command) {
        Handler<Object> handler = handlers.get(command.getBody().getClass());
        if (handler == null)
            throw Hangup.violation(
                    "a %s is out of turn", command.getBody().getClass().getSimpleName());
        try {
            handler.apply(command.getCall(), command.getBody());
        } catch (IllegalArgumentException | MeshException refused) {
            calls.fail(command.getCall(), refused);
        }
        settle();
    }

    /** Does what the last command or poll has made due, and says whether the core went on with a recall. */
    boolean settle() {
        mirrors.tellPoses();
        return recalls.settle();
    }

    private void addWrites(Writes writes) {
        on(Update.class, writes::update);
        on(Spawn.class, writes::spawn);
        on(SaveNow.class, writes::saveNow);
        on(Flush.class, (call, flush) -> calls.confirm(call, worker::flush));
        on(Together.class, writes::together);
        on(Move.class, writes::move);
        on(Remove.class, writes::remove);
        on(Send.class, messages::send);
        on(Ask.class, messages::ask);
        on(SeedOnce.class, containers::seedOnce);
        atOnce(Reject.class, writes::reject);
        atOnce(PoseTaken.class, writes::poseTaken);
    }

    private void addClaims(Claims claims) {
        on(Claim.class, claims::claim);
        on(Unstow.class, claims::unstow);
        on(Bind.class, claims::bind);
        on(ClaimAll.class, claims::claimAll);
        on(Reserve.class, claims::reserve);
        atOnce(Close.class, close -> calls.close(close.getId()));
    }

    private void addAnswers() {
        on(Handled.class, messages::handled);
        atOnce(GiveUp.class, recalls::giveUp);
        atOnce(Edited.class, edits::edited);
        atOnce(ContainerTaken.class, containers::taken);
        atOnce(Seeded.class, containers::seeded);
        atOnce(Computed.class, computations::computed);
    }

    private void addLookUps() {
        on(
                Locate.class,
                (call, locate) -> calls.answer(call, () -> worker.locate(locate.getKey()), Translation::write));
        on(
                Peek.class,
                (call, peek) -> calls.answer(
                        call,
                        () -> worker.peek(peek.getKey()),
                        found -> found.map(Translation::write).orElse(null)));
        on(
                Preview.class,
                (call, preview) ->
                        calls.done(call, Translation.write(worker.preview(mirrors.require(preview.getEntity())))));
        on(
                Count.class,
                (call, count) -> calls.answer(
                        call, () -> worker.countRecords(count.getScope(), count.getContainer()), records -> records));
        on(
                Query.class,
                (call, query) -> calls.answer(
                        call, () -> worker.query(parse(query)), page -> new String(QueryJson.encode(page), UTF_8)));
    }

    private void addHints(Subscriptions subscriptions) {
        atOnce(Watch.class, subscriptions::watch);
        atOnce(Want.class, subscriptions::want);
        atOnce(LinkPortal.class, subscriptions::link);
        atOnce(JoinGroup.class, join -> worker.joinGroup(mirrors.require(join.getEntity()), join.getGroup()));
        atOnce(
                ReportCost.class,
                report -> worker.container(report.getContainer()).ifPresent(it -> it.reportCost(report.getCost())));
        atOnce(Drain.class, drain -> worker.requestDrain());
        atOnce(Tick.class, tick -> {
            if (tick.getTookMicros() >= 0) worker.reportTick(Duration.ofNanos(1_000L * tick.getTookMicros()));
        });
        on(AreTogether.class, (call, pair) -> {
            Mirror first = mirrors.find(pair.getFirst());
            Mirror second = mirrors.find(pair.getSecond());
            calls.done(call, first != null && second != null && worker.areTogether(first, second));
        });
        on(Hold.class, (call, hold) -> {
            var held = worker.hold(
                    Containers.require(worker, hold.getContainer()),
                    Duration.ofMillis(hold.getMillis()),
                    hold.getReason());
            calls.done(call, held.remaining().toMillis());
        });
    }

    private void addCache() {
        on(
                CacheGet.class,
                (call, get) -> calls.answer(
                        call,
                        () -> worker.cache().tryGet(get.getKey()),
                        found -> found.map(ByteBuffer::wrap).orElse(null)));
        on(
                CachePut.class,
                (call, put) -> calls.answer(call, () -> put(put.getKey(), Fields.bytesOf(put.getValue())), Enum::name));
        on(
                CacheGetOrCompute.class,
                (call, get) ->
                        calls.answer(call, () -> computations.getOrCompute(call, get.getKey()), ByteBuffer::wrap));
    }

    private Pending<PutResult> put(String key, byte[] bytes) {
        Pending<PutResult> put = worker.cache().put(key, bytes);
        putBytes += bytes.length;
        return put.then(stored -> putBytes -= bytes.length).otherwise(cancelled -> putBytes -= bytes.length);
    }

    private static EntityQuery parse(Query query) {
        try {
            return QueryJson.decodeQuery(query.getJson().getBytes(UTF_8));
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "the query is malformed: " + Limits.fitText(String.valueOf(e.getMessage())), e);
        }
    }

    private <T> void on(Class<T> type, Handler<T> handler) {
        handlers.put(type, (call, command) -> handler.apply(call, type.cast(command)));
    }

    /** For a command that is done once it is applied. */
    private <T> void atOnce(Class<T> type, Consumer<T> handler) {
        on(type, (call, command) -> {
            handler.accept(command);
            calls.done(call, null);
        });
    }
}
