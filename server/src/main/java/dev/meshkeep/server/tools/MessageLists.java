package dev.meshkeep.server.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.meshkeep.checkpoint.request.Messages;
import dev.meshkeep.checkpoint.request.Procedure;
import dev.meshkeep.checkpoint.request.Procedures;
import dev.meshkeep.client.json.RecordJson;
import dev.meshkeep.schemas.Limits;
import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.schemas.event.MessagePage;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.server.http.AuditEntry;
import dev.meshkeep.server.http.Caller;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What waits for an entity, the dead letters, and an operator's decisions about either. */
record MessageLists(Toolbox tools) {
    record Decision(@Nullable String to, @Nullable String id) {}

    /** A page of the store may hold nothing but a backend's handled messages. */
    private static final int MAX_PAGES_PASSED = 16;

    void waiting(Context request) {
        request.json(waitingFor(Inputs.required("to", request.queryParam("to")), afterOf(request)));
    }

    /** A page, with each mailbox's part of it in the order of delivery. */
    ObjectNode waitingFor(String recipient, String after) {
        List<StoredMessage> open = List.of();
        String next = after;
        for (int pages = 0; open.isEmpty() && pages < MAX_PAGES_PASSED && (pages == 0 || !next.isEmpty()); pages++) {
            MessagePage page = run(Messages.of(recipient, next));
            open = page.getMessages().stream()
                    .filter(MessageRecords::isOpen)
                    .sorted(Comparator.comparing(StoredMessage::getState).thenComparing(StoredMessage::getNumber))
                    .toList();
            next = page.getAfter();
        }
        return pageOf(open, next);
    }

    /** The cursor is a partition, a colon and the key there after which to go on. */
    void deadLetters(Context request) {
        String cursor = afterOf(request);
        if (!cursor.matches("(?s)|\\d{1,6}:.*"))
            throw new IllegalArgumentException("after is not from an earlier page");
        String[] at = (cursor.isEmpty() ? "0:" : cursor).split(":", 2);
        int partitions = tools.requester().partitions();
        List<StoredMessage> dead = new ArrayList<>();
        int partition = Integer.parseInt(at[0]);
        String after = at[1];
        while (partition < partitions && dead.size() < 100) {
            MessagePage page = run(Messages.deadLetters(partition, after));
            dead.addAll(page.getMessages());
            after = page.getAfter();
            if (after.isEmpty()) partition++;
        }
        request.json(pageOf(dead, partition < partitions ? partition + ":" + after : ""));
    }

    void decide(Context request, boolean retry) throws IOException {
        Decision body = Inputs.body(request, Decision.class);
        String to = Limits.checkKey("recipient's key", Inputs.required("to", body.to()));
        String id = Limits.checkKey("message's id", Inputs.required("id", body.id()));
        AuditEntry.describe(request, id + " to " + to);
        AuditEntry.begin(request);
        String by = Caller.of(request).name();
        request.json(views().of(run(retry ? Messages.retry(to, id, by) : Messages.discard(to, id, by))));
    }

    private ObjectNode pageOf(List<StoredMessage> messages, String after) {
        ObjectNode page = RecordJson.MAPPER.createObjectNode().put("after", after);
        page.putArray("messages").addAll(messages.stream().map(views()::of).toList());
        return page;
    }

    private MessageViews views() {
        return new MessageViews(tools.declaredSchemas().refreshed()::stateOf);
    }

    private <T> T run(Procedure<T> procedure) {
        return Procedures.run(procedure, tools.requester());
    }

    private static String afterOf(Context request) {
        String after = Objects.requireNonNullElse(request.queryParam("after"), "");
        if (after.length() > 4 * Limits.MAX_TEXT_BYTES)
            throw new IllegalArgumentException("after is not from an earlier page");
        return after;
    }
}
