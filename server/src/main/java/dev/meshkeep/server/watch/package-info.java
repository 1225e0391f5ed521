/** Watching for backends and gateways, as server-sent events. */
@NullMarked
package dev.meshkeep.server.watch;

import org.jspecify.annotations.NullMarked;
