package dev.meshkeep.sidecar.game;

import dev.meshkeep.schemas.entity.MessageRecords;
import dev.meshkeep.sidecar.protocol.Field;
import dev.meshkeep.sidecar.protocol.MessageType;
import dev.meshkeep.state.Codec;
import dev.meshkeep.worker.RemoteGame;
import dev.meshkeep.worker.type.BodyCodec;
import dev.meshkeep.worker.type.Evolution;
import dev.meshkeep.worker.type.MessageDefinition;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A type of message that a game has declared. */
final class GameMessage {
    /** The values of a body or an answer. */
    record Body(List<byte[]> values, @Nullable String givenName) implements RemoteGame.Named {
        Body(byte[][] values) {
            this(List.of(values), null);
        }

        List<ByteBuffer> write() {
            return values.stream().map(ByteBuffer::wrap).toList();
        }
    }

    final int index;
    final Fields body;
    final @Nullable Fields answer;
    final dev.meshkeep.worker.MessageType<Body> core;

    GameMessage(int index, MessageType declared, Outlet outlet) {
        this.index = index;
        String name = MessageDefinition.checkName(declared.getName());
        body = new Fields("the message " + name, declared.getBody().getFields());
        answer = declared.getAnswer() == null ? null : new Fields("the answer to " + name, declared.getAnswer());
        Evolution evolution = new Conversions(outlet, true, index).evolutionOf(declared.getBody());
        core = dev.meshkeep.worker.MessageType.of(new MessageDefinition(
                name,
                codecOf(MessageRecords.bodyType(name), body, evolution),
                answer == null ? null : codecOf(MessageRecords.answerType(name), answer, Evolution.NONE)));
    }

    private static BodyCodec codecOf(String schemaName, Fields fields, Evolution evolution) {
        Map<String, Codec<?>> codecs = new LinkedHashMap<>();
        for (Field field : fields.declared) {
            if (codecs.put(field.getName(), fields.codec(codecs.size())) != null)
                throw new IllegalArgumentException("%s has two fields named %s".formatted(schemaName, field.getName()));
        }
        return new BodyCodec(
                schemaName,
                Body.class,
                codecs,
                body -> ((Body) body).values().toArray(),
                values -> new Body(Arrays.copyOf(values, values.length, byte[][].class)),
                evolution);
    }
}
