// How a game declares its types, and how their fields become bytes. docs/formats.md has the other shapes.
import type { Command, Field, Shape } from "./frames.js";

/** A field of the game's objects, which are of the type S. */
export interface Property<S> {
  readonly field: Field;
  get(state: S): Buffer;
  set(state: S, value: Buffer): void;
}

export interface EntityType<S> {
  readonly name: string;
  readonly carrier: boolean;
  readonly stored: Property<S>[];
  /** These go along in a handover, and are never stored. */
  readonly travelling: Property<S>[];
  create(): S;
}

function field(name: string, kind: Shape["kind"]): Field {
  return { name, shape: { kind, names: [], parts: [] }, derived: false };
}

export function long<K extends string>(name: K): Property<Record<K, bigint>> {
  return {
    field: field(name, "LONG"),
    get(state) {
      const value = Buffer.alloc(8);
      value.writeBigInt64LE(state[name]);
      return value;
    },
    set(state, value) {
      state[name] = value.readBigInt64LE();
    },
  };
}

export function string<K extends string>(name: K): Property<Record<K, string | null>> {
  return {
    field: field(name, "STRING"),
    get(state) {
      const text = state[name];
      const length = Buffer.alloc(2);
      if (text !== null) length.writeUInt16LE(Buffer.byteLength(text) + 1);
      return Buffer.concat([length, Buffer.from(text ?? "")]);
    },
    set(state, value) {
      state[name] = value.readUInt16LE() === 0 ? null : value.toString("utf8", 2);
    },
  };
}

export function getAll<S>(properties: Property<S>[], state: S): Buffer[] {
  return properties.map((property) => property.get(state));
}

/** Leaves a field alone if its value is missing or has no bytes. */
export function setAll<S>(properties: Property<S>[], state: S, values: Buffer[]): void {
  properties.forEach((property, position) => {
    const value = values[position];
    if (value?.length) property.set(state, value);
  });
}

/** The schema has no defaults, so the fields that this worker does not use are here too. */
export function hello<S>(token: string, worker: string, predecessor: string, types: EntityType<S>[]): Command {
  return {
    tag: "Hello",
    token,
    worker,
    address: "",
    gameVersion: "",
    predecessor,
    types: types.map(declaration),
    messages: [],
    joinTimeoutMs: 30_000,
    capacity: null,
    tickPeriodMicros: null,
    saveEveryMs: null,
    stallTimeoutMs: null,
    drainTimeoutMs: null,
  };
}

function declaration<S>(type: EntityType<S>): object {
  const fields = type.stored.map((property) => property.field);
  return {
    name: type.name,
    lifetime: "IN_WORLD",
    state: { fields, version: 1, oldestDowngrade: 1, renamed: {}, removed: [] },
    travelling: type.travelling.map((property) => property.field),
    carrier: type.carrier,
    load: "USUAL",
    handles: [],
    takesBack: [],
    formerly: [],
    indexed: [],
    id: -1,
    group: 0,
    saveEveryMs: null,
    idleAfterMs: null,
  };
}
