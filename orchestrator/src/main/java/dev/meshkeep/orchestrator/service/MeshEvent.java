package dev.meshkeep.orchestrator.service;

/**
 * Something that happened to the mesh, for people to read.
 *
 * @param id is unique; that of a decision or an order rises with time, and is the same on every instance
 * @param at Unix milliseconds
 * @param kind join, leave, silence, heard, death, fence, move, recovery, scale, leader or admin
 * @param worker the worker that it concerns, or empty
 * @param detail the reason, or empty
 */
public record MeshEvent(long id, long at, String kind, String worker, String text, String detail) {}
