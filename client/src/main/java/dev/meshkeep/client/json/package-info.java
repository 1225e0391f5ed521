/** The JSON of the store API, which its client and its server share. */
@NullMarked
package dev.meshkeep.client.json;

import org.jspecify.annotations.NullMarked;
