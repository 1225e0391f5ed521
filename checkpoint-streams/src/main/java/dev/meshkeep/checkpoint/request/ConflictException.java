package dev.meshkeep.checkpoint.request;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The world is not as the operator thought, or somebody else has what was to be changed. Nothing was changed. */
public final class ConflictException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Map<String, @Nullable Object> present;

    public ConflictException(String message) {
        this(message, Map.of());
    }

    public ConflictException(String message, Map<String, @Nullable Object> present) {
        super(message);
        this.present = present;
    }

    /** The present value of each field that is not as it was seen. One of the record's own has a dot before its name. */
    public Map<String, @Nullable Object> present() {
        return present;
    }
}
