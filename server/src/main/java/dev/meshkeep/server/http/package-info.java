/** The HTTP server: tokens, roles, the shape of errors, probes and the audit trail. */
@NullMarked
package dev.meshkeep.server.http;

import org.jspecify.annotations.NullMarked;
