package dev.meshkeep.worker;

import java.util.Set;

/**
 * An operator's change to an entity in play. The object has the new values already, and they are being saved.
 *
 * @param fields the entries of its state that were set or added to
 * @param moved its place, pose or velocity was set
 * @param by who made the change
 */
public record OperatorEdit(String key, Set<String> fields, boolean moved, String by, String reason) {}
