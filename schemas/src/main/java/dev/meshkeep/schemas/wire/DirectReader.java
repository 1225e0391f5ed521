package dev.meshkeep.schemas.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.meshkeep.schemas.event.Ack;
import dev.meshkeep.schemas.event.Change;
import dev.meshkeep.schemas.event.Edit;
import dev.meshkeep.schemas.event.Edits;
import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.event.Failure;
import dev.meshkeep.schemas.event.FailureCause;
import dev.meshkeep.schemas.event.Grant;
import dev.meshkeep.schemas.event.Handled;
import dev.meshkeep.schemas.event.HandlerOutcome;
import dev.meshkeep.schemas.event.Intent;
import dev.meshkeep.schemas.event.KeyedEdit;
import dev.meshkeep.schemas.event.KeyedSave;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Mail;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.MessageState;
import dev.meshkeep.schemas.event.Motion;
import dev.meshkeep.schemas.event.Page;
import dev.meshkeep.schemas.event.Part;
import dev.meshkeep.schemas.event.PlaceResult;
import dev.meshkeep.schemas.event.Reply;
import dev.meshkeep.schemas.event.Request;
import dev.meshkeep.schemas.event.Save;
import dev.meshkeep.schemas.event.Saves;
import dev.meshkeep.schemas.event.Send;
import dev.meshkeep.schemas.event.StoredMessage;
import dev.meshkeep.schemas.event.Transaction;
import dev.meshkeep.schemas.event.TransactionMember;
import dev.meshkeep.schemas.event.Writes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads the events that come by the hundred thousand, if they were written with this build's schema. It knows the order
 * of their fields, which Avro's readers look up for every value. Any other event gives null, and is left to Avro.
 */
final class DirectReader {
    private static final VarHandle FLOATS =
            MethodHandles.byteArrayViewVarHandle(float[].class, ByteOrder.LITTLE_ENDIAN);
    private static final Change[] CHANGES = Change.values();
    private static final int SAVE = branch(Request.getClassSchema(), Save.getClassSchema());
    private static final int SAVES = branch(Request.getClassSchema(), Saves.getClassSchema());
    private static final int INTENT = branch(Request.getClassSchema(), Intent.getClassSchema());
    private static final int SAVE_PART = branch(Part.getClassSchema(), Save.getClassSchema());
    private static final int WRITES = branch(Request.getClassSchema(), Writes.getClassSchema());
    private static final int SEND = branch(Request.getClassSchema(), Send.getClassSchema());
    private static final int HANDLED = branch(Request.getClassSchema(), Handled.getClassSchema());
    private static final int SEND_PART = branch(Part.getClassSchema(), Send.getClassSchema());
    private static final int HANDLED_PART = branch(Part.getClassSchema(), Handled.getClassSchema());
    private static final int EDITS = branch(Request.getClassSchema(), Edits.getClassSchema());
    private static final int MAIL = branch(Reply.getClassSchema(), Mail.getClassSchema());
    private static final FailureCause[] CAUSES = FailureCause.values();
    private static final MessageState[] STATES = MessageState.values();
    private static final int ACK = branch(Reply.getClassSchema(), Ack.getClassSchema());
    private static final int PAGE = branch(Reply.getClassSchema(), Page.getClassSchema());
    private static final Map<Schema, Function<DirectReader, @Nullable Object>> BY_SCHEMA = Map.of(
            Request.getClassSchema(), DirectReader::request,
            EntityRecord.getClassSchema(), DirectReader::record,
            Reply.getClassSchema(), DirectReader::reply);

    private final byte[] bytes;
    private int at;

    /** A request is gone once it is judged. Any other event may be kept, and would keep its whole page alive. */
    private boolean sharesStates;

    DirectReader(byte[] bytes, int at) {
        this.bytes = bytes;
        this.at = at;
    }

    static Function<DirectReader, @Nullable Object> of(Schema written, Schema current) {
        return written.equals(current) ? BY_SCHEMA.getOrDefault(current, in -> null) : in -> null;
    }

    boolean isAtEnd() {
        return at == bytes.length;
    }

    private @Nullable Request request() {
        sharesStates = true;
        Request request = new Request(number(), number(), flag(), flag(), null);
        Object body = requestBody(number());
        request.setBody(body);
        return body == null ? null : request;
    }

    private @Nullable Object requestBody(long branch) {
        if (branch == SAVE) return save();
        if (branch == SAVES) return saves();
        if (branch == EDITS) return new Edits(list(() -> new KeyedEdit(text(), number(), edit())));
        if (branch == SEND) return send();
        if (branch == HANDLED) return handled();
        List<Part> parts = branch == INTENT || branch == WRITES ? parts() : null;
        return parts == null ? null : branch == INTENT ? new Intent(parts, flag()) : new Writes(parts);
    }

    private Saves saves() {
        return new Saves(list(() -> new KeyedSave(text(), number(), save())));
    }

    private @Nullable List<Part> parts() {
        List<Part> parts = new ArrayList<>();
        for (long count; (count = blockSize()) != 0; ) {
            for (; count > 0; count--) {
                Part part = new Part(text(), number(), null);
                long branch = number();
                if (branch != SAVE_PART && branch != SEND_PART && branch != HANDLED_PART) return null;
                part.setBody(branch == SAVE_PART ? save() : branch == SEND_PART ? send() : handled());
                parts.add(part);
            }
        }
        return parts;
    }

    private Edit edit() {
        Entity entity = isPresent() ? entity() : null;
        return new Edit(entity, number(), number(), flag(), flag(), number(), number(), text(), text(), number());
    }

    private Send send() {
        return new Send(message(), transaction());
    }

    private Handled handled() {
        return new Handled(
                number(),
                list(() -> new HandlerOutcome(text(), blob(), failure())),
                isPresent() ? save() : null,
                transaction());
    }

    private Mail mail() {
        return new Mail(text(), number(), list(this::storedMessage), flag(), flag(), flag());
    }

    private StoredMessage storedMessage() {
        return new StoredMessage(
                message(), STATES[integer()], number(), number(), number(), flag(), failure(), blob(), blob());
    }

    private Message message() {
        return new Message(text(), text(), text(), blob(), text(), flag(), number(), number(), number(), failure());
    }

    private @Nullable Failure failure() {
        return isPresent() ? new Failure(CAUSES[integer()], text()) : null;
    }

    /** Reads the branch of a union whose first is null. */
    private boolean isPresent() {
        return Objects.checkIndex(integer(), 2) == 1;
    }

    private @Nullable Reply reply() {
        Reply reply = new Reply(integer(), number(), number(), null);
        long branch = number();
        if (branch == MAIL) {
            reply.setBody(mail());
            return reply;
        }
        if (branch != ACK && branch != PAGE) return null;
        reply.setBody(
                branch == ACK
                        ? new Ack()
                        : new Page(
                                list(() -> new Grant(text(), number(), entity())),
                                list(() -> new PlaceResult(integer(), integer())),
                                text()));
        return reply;
    }

    private Save save() {
        return new Save(number(), flag(), flag(), text(), transaction(), entity());
    }

    private EntityRecord record() {
        return new EntityRecord(
                number(),
                number(),
                number(),
                number(),
                number(),
                number(),
                CHANGES[integer()],
                number(),
                text(),
                text(),
                transaction(),
                entity());
    }

    private @Nullable Transaction transaction() {
        if (!isPresent()) return null;
        return new Transaction(text(), number(), number(), list(() -> new TransactionMember(text(), number())));
    }

    private Entity entity() {
        return new Entity(
                text(), integer(), number(), text(), flag(), flag(), flag(), flag(), location(), motion(), blob());
    }

    private Location location() {
        return new Location(text(), text(), text(), text());
    }

    private Motion motion() {
        return new Motion(real(), real(), real(), real(), real(), real(), real(), real(), real(), real());
    }

    private <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        for (long count; (count = blockSize()) != 0; ) {
            for (; count > 0; count--) items.add(item.get());
        }
        return items;
    }

    private long blockSize() {
        long count = number();
        if (count < 0) number(); // The block's size in bytes follows.
        return Math.abs(count);
    }

    private String text() {
        int length = skipSized();
        return length == 0 ? "" : new String(bytes, at - length, length, UTF_8);
    }

    private ByteBuffer blob() {
        int length = skipSized();
        if (sharesStates) return ByteBuffer.wrap(bytes, at - length, length).slice();
        return ByteBuffer.wrap(Arrays.copyOfRange(bytes, at - length, at));
    }

    private int skipSized() {
        int length = integer();
        at = Objects.checkFromIndexSize(at, length, bytes.length) + length;
        return length;
    }

    private boolean flag() {
        return bytes[at++] == 1;
    }

    private float real() {
        at += Float.BYTES;
        return (float) FLOATS.get(bytes, at - Float.BYTES);
    }

    private int integer() {
        return Math.toIntExact(number());
    }

    private long number() {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = bytes[at++];
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) return (zigzag >>> 1) ^ -(zigzag & 1);
        }
        throw new IllegalArgumentException("a number has no end");
    }

    private static int branch(Schema envelope, Schema body) {
        return envelope.getField("body").schema().getIndexNamed(body.getFullName());
    }
}
