/** Servers and processes that live on this machine, for as long as the JVM that started them. */
@NullMarked
package dev.meshkeep.embedded;

import org.jspecify.annotations.NullMarked;
