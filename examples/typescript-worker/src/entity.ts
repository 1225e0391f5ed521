// An object of the game that this worker holds, and what the sidecar last heard of it.
import { isDeepStrictEqual } from "node:util";
import type { Content, Edit, EditOutcome, Motion, Pose, Update, Vec3, Whereabouts } from "./frames.js";
import { type EntityType, getAll, setAll } from "./types.js";

export const NO_CHANGE: Content = { values: [], pose: null, velocity: null, name: null };

export class Entity<S> {
  /** Its number on this connection. It changes if the entity is put back. */
  id = 0;
  place: Whereabouts = { container: "", carrierKey: "" };
  pose: Pose = { x: 0, y: 0, z: 0, qx: 0, qy: 0, qz: 0, qw: 1 };
  velocity: Vec3 = { x: 0, y: 0, z: 0 };
  #sent = NO_CHANGE;

  constructor(
    readonly type: EntityType<S>,
    readonly key: string,
    readonly state: S,
  ) {}

  content(): Content {
    const values = getAll(this.type.stored, this.state);
    return { values, pose: { ...this.pose }, velocity: { ...this.velocity }, name: null };
  }

  /** All of its content, which from now on counts as sent. */
  capture(): Update {
    this.#sent = this.content();
    return { entity: this.id, content: this.#sent };
  }

  /** The same, but without the values if the sidecar has them. */
  captureChanges(): Update {
    const known = this.#sent.values;
    const { entity, content } = this.capture();
    return { entity, content: isDeepStrictEqual(content.values, known) ? { ...content, values: [] } : content };
  }

  hasChanged(): boolean {
    return !isDeepStrictEqual(this.content(), this.#sent);
  }

  setMotion({ pose, velocity }: Motion): void {
    this.pose = pose ?? this.pose;
    this.velocity = velocity ?? this.velocity;
  }

  /** Applies all of an operator's edit, or none of it. */
  edit(edit: Edit): { outcome: EditOutcome; content: Content; why: string } {
    const content = this.content();
    if (edit.fields.some(({ field, before }) => before && !isDeepStrictEqual(before, content.values[field]))) {
      return { outcome: "DIFFERS", content, why: "" };
    }
    try {
      for (const { field, after } of edit.fields) this.type.stored[field]?.set(this.state, after);
    } catch (error) {
      setAll(this.type.stored, this.state, content.values);
      return { outcome: "FAILED", content, why: String(error) };
    }
    this.setMotion(edit);
    return { outcome: "APPLIED", content, why: "" };
  }
}
