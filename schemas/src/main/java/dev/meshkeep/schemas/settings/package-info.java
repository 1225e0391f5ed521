/** Reading and checking settings, for the service and its clients alike. */
@NullMarked
package dev.meshkeep.schemas.settings;

import org.jspecify.annotations.NullMarked;
