/** Requests to the store from senders that have no incarnation: the orchestrator, readers and tools. */
@NullMarked
package dev.meshkeep.checkpoint.request;

import org.jspecify.annotations.NullMarked;
