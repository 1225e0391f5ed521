/** Where cached objects are kept, and the rules that hold in every store. */
@NullMarked
package dev.meshkeep.cache.store;

import org.jspecify.annotations.NullMarked;
