/** The demo: it runs the example game on a throwaway mesh, kills a worker and reports what that cost. */
@NullMarked
package dev.meshkeep.lab.demo;

import org.jspecify.annotations.NullMarked;
