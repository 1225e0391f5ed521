package dev.meshkeep.checkpoint.read;

import java.util.List;

/**
 * One page of a scan. Its work and bytes are bounded, so it may be short, or even empty, before the end.
 *
 * @param next the key after which to go on, or empty at the end
 */
public record ScanPage(List<StoredEntity> entities, String next) {
    public boolean isLast() {
        return next.isEmpty();
    }
}
