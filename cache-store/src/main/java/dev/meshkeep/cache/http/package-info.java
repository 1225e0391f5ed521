/** The cache's HTTP protocol, from both ends. Only the serving end needs Jetty. */
@NullMarked
package dev.meshkeep.cache.http;

import org.jspecify.annotations.NullMarked;
