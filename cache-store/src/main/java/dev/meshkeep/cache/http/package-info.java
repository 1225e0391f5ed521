/** The cache's HTTP protocol, and the calls of its client. */
@NullMarked
package dev.meshkeep.cache.http;

import org.jspecify.annotations.NullMarked;
