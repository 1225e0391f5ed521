package dev.meshkeep.schemas;

import dev.meshkeep.schemas.event.Entity;
import dev.meshkeep.schemas.event.Location;
import dev.meshkeep.schemas.event.Message;
import dev.meshkeep.schemas.event.Motion;

/** What may be stored. Each check throws an {@link IllegalArgumentException} that names the cause. */
public final class Limits {
    /** The longest key, id, scope, name or reason, in UTF-8 bytes. */
    public static final int MAX_TEXT_BYTES = 512;

    public static final int DEFAULT_MAX_STATE_BYTES = 1 << 20;
    public static final int MAX_TRANSACTION_MEMBERS = 256;
    public static final int MAX_PLACES_PER_CLAIM = 256;
    /** The type of the record by which a container remembers that it was seeded. */
    public static final String SEED_TYPE = "meshkeep.seed";

    /** The type of the records that hold messages, which no entity may have. */
    public static final String MESSAGE_TYPE = "meshkeep.message";

    /** The largest body of a message, and the largest answer. */
    public static final int MAX_BODY_BYTES = 64 << 10;

    public static final int MAX_MESSAGES_PER_SAVE = 1_024;
    public static final int MAX_MAILBOX_MESSAGES = 100_000;
    public static final int MAX_MAILBOX_BYTES = 64 << 20;
    public static final int MAX_IDEMPOTENCY_KEY_BYTES = 128;
    public static final int MAX_ON_DEMAND_TYPES = 256;
    public static final int MAX_REPORTED_SET_ASIDE = 100;

    public static final int MAX_TYPE_ID = 0xFFFF;
    public static final long MAX_UINT32 = 0xFFFF_FFFFL;

    private Limits() {}

    /** The size that topics and clients must allow: a state, as much again that only travels, and the rest. */
    public static int maxMessageBytes(int maxStateBytes) {
        return 2 * maxStateBytes + (2 << 20);
    }

    /** Checks an entity's key, or the id of a container or worker. */
    public static String checkKey(String what, String key) {
        if (key.isEmpty()) {
            throw new IllegalArgumentException("the %s is empty".formatted(what));
        }
        return check(what, key, ' ');
    }

    /** Checks free text, which may be empty and may hold any character but NUL. */
    public static String checkText(String what, String text) {
        return check(what, text, (char) 1);
    }

    public static void checkEntity(Entity entity, int maxStateBytes) {
        checkText("type name", entity.getTypeName());
        if (entity.getTypeName().equals(MESSAGE_TYPE)) {
            throw new IllegalArgumentException("the type name %s is kept for messages".formatted(MESSAGE_TYPE));
        }
        checkText("name", entity.getName());
        if (entity.getTypeId() < 0 || entity.getTypeId() > MAX_TYPE_ID) {
            throw new IllegalArgumentException("the type id %d is not from 0 to 65535".formatted(entity.getTypeId()));
        }
        checkUint32("scene id", entity.getSceneId());
        Location location = entity.getLocation();
        check("scope", location.getScope(), ' ');
        check("container id", location.getContainer(), ' ');
        check("part id", location.getPart(), ' ');
        check("carrier key", location.getCarrier(), ' ');
        checkMotion(entity.getMotion());
        checkStateSize(entity.getState().remaining(), maxStateBytes);
    }

    public static void checkMessage(Message message) {
        checkKey("message's id", message.getId());
        checkKey("recipient's key", message.getTo());
        checkKey("message type", message.getType());
        check("sender's key", message.getFrom(), ' ');
        checkBodySize(message.getType(), message.getBody().remaining());
        if (message.getReturnable() && message.getFrom().isEmpty()) {
            throw new IllegalArgumentException("a message without a sender cannot be returned");
        }
        if (message.getReturned() != null)
            checkText("failure", message.getReturned().getDetail());
    }

    public static void checkBodySize(String type, int bytes) {
        if (bytes > MAX_BODY_BYTES) {
            throw new IllegalArgumentException(
                    "the %s is %d bytes, over the limit of %d".formatted(type, bytes, MAX_BODY_BYTES));
        }
    }

    /** Any text, cut and cleaned so that {@link #checkText} passes it. */
    public static String fitText(String text) {
        StringBuilder fitted = new StringBuilder();
        int bytes = 0;
        for (int c : text.codePoints().limit(MAX_TEXT_BYTES).toArray()) {
            bytes += utf8Length(c);
            if (bytes > MAX_TEXT_BYTES) break;
            fitted.appendCodePoint(c == 0 || isSurrogate(c) ? '?' : c);
        }
        return fitted.toString();
    }

    public static void checkUint32(String what, long value) {
        if (value < 0 || value > MAX_UINT32) {
            throw new IllegalArgumentException("the %s %d is not from 0 to %d".formatted(what, value, MAX_UINT32));
        }
    }

    public static void checkStateSize(int bytes, int maxStateBytes) {
        if (bytes > maxStateBytes) {
            throw new IllegalArgumentException(
                    "the state is %d bytes, over the limit of %d".formatted(bytes, maxStateBytes));
        }
    }

    public static void checkMotion(Motion m) {
        // Floats cannot overflow a double, so the sum is finite exactly when every term is.
        double pose = (double) m.getX() + m.getY() + m.getZ() + m.getQx() + m.getQy() + m.getQz() + m.getQw();
        if (!Double.isFinite(pose)) {
            throw new IllegalArgumentException(
                    "the pose holds NaN or infinity: position (%s, %s, %s), rotation (%s, %s, %s, %s)"
                            .formatted(m.getX(), m.getY(), m.getZ(), m.getQx(), m.getQy(), m.getQz(), m.getQw()));
        }
        if (!Double.isFinite((double) m.getVx() + m.getVy() + m.getVz())) {
            throw new IllegalArgumentException(
                    "the velocity holds NaN or infinity: (%s, %s, %s)".formatted(m.getVx(), m.getVy(), m.getVz()));
        }
    }

    private static boolean isSurrogate(int c) {
        return c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE;
    }

    private static int utf8Length(int c) {
        return c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
    }

    private static String check(String what, String text, char lowest) {
        int bytes = 0;
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            if (c < lowest || isSurrogate(c)) {
                throw new IllegalArgumentException(
                        "the %s has the character U+%04X at index %d, which cannot be stored".formatted(what, c, i));
            }
            bytes += utf8Length(c);
            if (bytes > MAX_TEXT_BYTES) {
                throw new IllegalArgumentException("the %s that starts '%s' is over the limit of %d bytes"
                        .formatted(what, text.substring(0, text.offsetByCodePoints(0, 40)), MAX_TEXT_BYTES));
            }
            i += Character.charCount(c);
        }
        return text;
    }
}
