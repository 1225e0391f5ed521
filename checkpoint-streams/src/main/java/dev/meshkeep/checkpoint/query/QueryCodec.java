package dev.meshkeep.checkpoint.query;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.meshkeep.checkpoint.query.Query.Answer;
import dev.meshkeep.checkpoint.read.RecordBytes;
import dev.meshkeep.checkpoint.read.StoredEntity;
import dev.meshkeep.schemas.event.EntityRecord;
import dev.meshkeep.schemas.wire.Framing;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Queries and answers between instances: a query is JSON, and an answer carries the records in Avro. */
final class QueryCodec {
    private static final ObjectMapper JSON = new ObjectMapper().addMixIn(Query.class, Kinds.class);

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(Query.Get.class),
        @JsonSubTypes.Type(Query.Published.class),
        @JsonSubTypes.Type(Query.InPlaces.class),
        @JsonSubTypes.Type(Query.Count.class),
        @JsonSubTypes.Type(Query.Scan.class),
        @JsonSubTypes.Type(Query.Find.class)
    })
    private interface Kinds {}

    private QueryCodec() {}

    static byte[] encode(Query.Addressed query) {
        try {
            return JSON.writeValueAsBytes(query);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Query.Addressed decodeQuery(byte[] bytes) {
        try {
            Query.Addressed query = JSON.readValue(bytes, Query.Addressed.class);
            if (query == null || query.query() == null) throw new IOException("it is empty");
            return query;
        } catch (IOException e) {
            throw new IllegalArgumentException("the body is no query of a partition: " + e.getMessage(), e);
        }
    }

    static byte[] encode(Answer answer, Framing<EntityRecord> framing) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeLong(answer.count());
            out.writeUTF(answer.next());
            RecordBytes.write(answer.entities(), framing, out);
            out.writeLong(answer.examined());
            out.writeLong(answer.notUpgraded());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static Answer decodeAnswer(byte[] bytes, Framing<EntityRecord> framing) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        long count = in.readLong();
        String next = in.readUTF();
        List<StoredEntity> entities = RecordBytes.read(in, framing);
        long examined = in.available() == 0 ? 0 : in.readLong();
        return new Answer(entities, count, next, examined, in.available() == 0 ? 0 : in.readLong());
    }
}
