/** Runs the orchestrator on Kafka: the election, the two topics, probes, fences and clears. */
@NullMarked
package dev.meshkeep.orchestrator.service;

import org.jspecify.annotations.NullMarked;
