/** What a backend embeds. Start at StoreClient. */
@NullMarked
package dev.meshkeep.client;

import org.jspecify.annotations.NullMarked;
