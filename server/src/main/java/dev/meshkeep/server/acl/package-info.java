/** The Kafka rights that the service and a worker need. */
@NullMarked
package dev.meshkeep.server.acl;

import org.jspecify.annotations.NullMarked;
