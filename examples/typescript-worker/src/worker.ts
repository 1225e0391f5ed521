// A worker: it holds the entities that the sidecar gives it, and connects again whenever it loses the sidecar.
import { setTimeout } from "node:timers/promises";
import { Connection, Failure } from "./connection.js";
import { Entity, NO_CHANGE } from "./entity.js";
import type { Arrived, Command, Event, Place } from "./frames.js";
import { type EntityType, getAll, hello, setAll } from "./types.js";

const RETRY_MS = 250;

export class Worker<S> {
  readonly entities = new Map<number, Entity<S>>();
  readonly readyContainers = new Set<string>();
  isJoined = false;
  /** How often it was declared dead or lost the sidecar. */
  deaths = 0;
  #connection: Connection | undefined;
  /** Known from a connection's first Joined, before which nothing but Hello may be sent. */
  #keyPrefix: string | undefined;
  #incarnation = "";
  #hasRoom = true;
  #isLeaving = false;

  constructor(
    readonly id: string,
    readonly types: EntityType<S>[],
  ) {}

  /** Ends once the worker has left. Fails if connecting again would not help, or if the last saves are in doubt. */
  async run(): Promise<void> {
    while (!this.#isLeaving) {
      try {
        return await this.#serve();
      } catch (error) {
        if (this.#isLeaving && this.#keyPrefix === undefined) return;
        if (this.#isLeaving || !isWorthRetrying(error)) throw error;
        console.error(`Connecting again after ${error}`);
      } finally {
        this.#keyPrefix = undefined;
        this.#dropEverything();
      }
      await setTimeout(RETRY_MS);
    }
  }

  /** Call it at the end of each frame of the game. */
  tick(): void {
    if (this.#keyPrefix === undefined) return;
    this.#sendChanges();
    this.#send({ tag: "Tick", tookMicros: -1 });
  }

  leave(): void {
    this.#isLeaving = true;
    this.#sendChanges();
    if (this.#keyPrefix === undefined) this.#connection?.close();
    else this.#send({ tag: "Leave", patienceMs: 10_000, failure: null });
  }

  /** Ends once the entity is stored. If that fails, the sidecar takes it away with Left. */
  async spawn(type: EntityType<S>, state: S, where: string | Entity<S>): Promise<Entity<S>> {
    const connection = this.#writable(typeof where === "string" ? [] : [where]);
    const id = connection.nextId();
    const entity = new Entity(type, `${type.name}:${this.#keyPrefix}${id.toString(16).padStart(12, "0")}`, state);
    entity.id = id;
    entity.place =
      typeof where === "string" ? { container: where, carrierKey: "" } : { container: "", carrierKey: where.key };
    const spawn = { ...entity.capture(), type: this.types.indexOf(type), place: placeOf(where), reservation: 0 };
    this.entities.set(id, entity);
    await connection.call({ tag: "Spawn", ...spawn });
    return entity;
  }

  async saveNow(entity: Entity<S>): Promise<void> {
    await this.#writable([entity]).call({ tag: "SaveNow", ...entity.capture(), reason: "" });
  }

  /** Set the pose for the new place first. If another worker has that place, a Recall follows. */
  async move(entity: Entity<S>, where: string | Entity<S>): Promise<void> {
    const connection = this.#writable(typeof where === "string" ? [entity] : [entity, where]);
    await connection.call({ tag: "Move", ...entity.captureChanges(), place: placeOf(where) });
  }

  /** Stores all that `change` does to the members, or none of it. Their history shows the `id`. */
  async together(id: string, members: Entity<S>[], change: () => void): Promise<void> {
    const connection = this.#writable(members);
    // A failed save is put back as the sidecar last had it, which should include the changes made before this one.
    this.#sendChanges(members);
    const before = members.map((member) => ({ member, values: member.content().values }));
    try {
      change();
      for (const member of members) member.content(); // Throws if a value does not fit its shape.
    } catch (error) {
      for (const { member, values } of before) setAll(member.type.stored, member.state, values);
      throw error;
    }
    await connection.call({
      tag: "Together",
      id,
      members: [...new Set(members)].map((member) => member.capture()),
      effects: { spawns: [], destroys: [], sends: [], cancels: [] },
    });
  }

  async #serve(): Promise<void> {
    this.#connection = new Connection();
    this.#send(hello(this.#connection.token, this.id, this.#incarnation, this.types));
    for await (const event of this.#connection.events()) {
      if (event.tag !== "Closing") this.#handle(event);
      else if (event.cause !== "LEFT") throw new Failure(event.cause, event.why);
      else if (event.unsaved.length > 0) throw new Failure("LEFT", `perhaps not saved: ${event.unsaved}`);
      else return;
    }
    throw new Failure("UNAVAILABLE", "the sidecar has closed the connection");
  }

  #handle(event: Event): void {
    // An event may name an entity that is gone, because it crossed a command.
    const entity = "entity" in event ? this.entities.get(event.entity) : undefined;
    switch (event.tag) {
      case "Joined":
        this.isJoined = true;
        this.#hasRoom = true;
        this.#incarnation = event.incarnation;
        this.#keyPrefix = event.keyPrefix;
        break;
      case "Arrived":
        this.#arrive(event);
        break;
      case "Recall":
        if (!entity) break;
        this.entities.delete(entity.id);
        this.#send({
          tag: "GiveUp",
          ...entity.captureChanges(),
          travelling: getAll(entity.type.travelling, entity.state),
        });
        break;
      case "Left":
        this.entities.delete(event.entity);
        break;
      case "Placed":
        if (!entity) break;
        entity.place = event.place;
        entity.setMotion(event);
        if (event.pose) this.#send({ tag: "PoseTaken", entity: entity.id });
        break;
      case "Edit":
        this.#send({
          tag: "Edited",
          edit: event.id,
          ...(entity?.edit(event) ?? { outcome: "NOT_HERE", content: NO_CHANGE, why: "" }),
        });
        break;
      case "ContainerGained":
        this.#send({ tag: "ContainerTaken", id: event.area.id });
        break;
      case "ContainerReady":
        this.readyContainers.add(event.id);
        break;
      case "ContainerLost":
        this.readyContainers.delete(event.id);
        break;
      case "Health":
        this.#hasRoom = event.hasRoom;
        break;
      case "Trouble":
        console.error(`${event.kind} of ${event.subject}: ${event.why}`);
        break;
      case "DeclaredDead":
        this.#dropEverything();
        break;
      case "Draining":
        this.#sendChanges();
        break;
      case "Stopped":
        this.leave();
        break;
    }
  }

  #arrive(arrived: Arrived): void {
    const putBack = this.entities.get(arrived.onto);
    this.entities.delete(arrived.onto);
    try {
      const type = this.types[arrived.type];
      if (!type) throw new Error(`no type has the position ${arrived.type}`);
      const entity = putBack ?? new Entity(type, arrived.key, type.create());
      entity.id = arrived.entity;
      entity.place = arrived.place;
      entity.setMotion(arrived);
      setAll(type.stored, entity.state, arrived.values);
      setAll(type.travelling, entity.state, arrived.travelling);
      entity.capture(); // The sidecar has this already.
      this.entities.set(entity.id, entity);
    } catch (error) {
      this.#send({ tag: "Reject", entity: arrived.entity, why: String(error) });
    }
  }

  #dropEverything(): void {
    if (this.isJoined) this.deaths++;
    this.isJoined = false;
    this.entities.clear();
    this.readyContainers.clear();
  }

  /** Refuses a write before the game changes anything, which is cheaper than to have it put back. */
  #writable(members: Entity<S>[]): Connection {
    if (!this.#connection || !this.isJoined || this.#isLeaving)
      throw new Failure("NOT_JOINED", "this worker is not in the mesh");
    const gone = members.find((member) => this.entities.get(member.id) !== member);
    if (gone) throw new Failure("NOT_HELD", `${gone.key} has left`);
    if (!this.#hasRoom) throw new Failure("BACKLOG_FULL", "too many saves are waiting");
    return this.#connection;
  }

  #sendChanges(entities: Iterable<Entity<S>> = this.entities.values()): void {
    for (const entity of entities) {
      if (entity.hasChanged()) this.#send({ tag: "Update", ...entity.captureChanges() });
    }
  }

  #send(command: Command): void {
    this.#connection?.send(command);
  }
}

function isWorthRetrying(error: unknown): boolean {
  if (error instanceof Failure) return ["NOT_JOINED", "STALLED", "UNAVAILABLE"].includes(error.kind);
  return error instanceof Error && "syscall" in error;
}

function placeOf<S>(where: string | Entity<S>): Place {
  return { where: typeof where === "string" ? { InContainer: { id: where } } : { Aboard: { carrier: where.id } } };
}
