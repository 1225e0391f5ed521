// The frames of sidecar.avdl that this worker uses, and their Avro encoding. `tag` names a frame's record.
import { readFileSync } from "node:fs";
import avro from "avsc";

export type Vec3 = { x: number; y: number; z: number };
export type Pose = Vec3 & { qx: number; qy: number; qz: number; qw: number };
export type Motion = { pose: Pose | null; velocity: Vec3 | null };
export type Content = Motion & { values: Buffer[]; name: string | null };
export type Place = { where: { InContainer: { id: string } } | { Aboard: { carrier: number } } };
export type Whereabouts = { container: string; carrierKey: string };
export type Shape = { kind: "LONG" | "STRING"; names: string[]; parts: Shape[] };
export type Field = { name: string; shape: Shape; derived: boolean };
export type Update = { entity: number; content: Content };
export type FieldEdit = { field: number; before: Buffer | null; after: Buffer };
export type EditOutcome = "APPLIED" | "DIFFERS" | "FAILED" | "NOT_HERE";

export type Command =
  | { tag: "Hello"; [field: string]: unknown }
  | { tag: "Tick"; tookMicros: number }
  | ({ tag: "Update" } & Update)
  | ({ tag: "Spawn"; type: number; place: Place; reservation: number } & Update)
  | ({ tag: "SaveNow"; reason: string } & Update)
  | { tag: "Together"; id: string; members: Update[]; effects: Record<"spawns" | "destroys" | "sends" | "cancels", []> }
  | ({ tag: "Move"; place: Place } & Update)
  | ({ tag: "GiveUp"; travelling: Buffer[] } & Update)
  | { tag: "Reject"; entity: number; why: string }
  | { tag: "PoseTaken"; entity: number }
  | { tag: "Edited"; edit: number; outcome: EditOutcome; content: Content; why: string }
  | { tag: "ContainerTaken"; id: string }
  | { tag: "Leave"; patienceMs: number; failure: string | null };

export type Arrived = Motion & {
  entity: number;
  onto: number;
  type: number;
  key: string;
  place: Whereabouts;
  values: Buffer[];
  travelling: Buffer[];
};
export type Edit = Motion & { id: number; entity: number; fields: FieldEdit[] };

/** Events with other tags come too, and are ignored. */
export type Event =
  | { tag: "Closing"; cause: string; why: string; unsaved: string[] }
  | { tag: "Joined"; incarnation: string; keyPrefix: string }
  | { tag: "Done"; call: number }
  | { tag: "Failed"; call: number; kind: string; why: string }
  | ({ tag: "Arrived" } & Arrived)
  | { tag: "Recall" | "Left"; entity: number }
  | ({ tag: "Placed"; entity: number; place: Whereabouts } & Motion)
  | ({ tag: "Edit" } & Edit)
  | { tag: "ContainerGained"; area: { id: string } }
  | { tag: "ContainerReady" | "ContainerLost"; id: string }
  | { tag: "Trouble"; kind: string; subject: string; why: string }
  | { tag: "Health"; hasRoom: boolean }
  | { tag: "DeclaredDead" | "Draining" | "Stopped" };

// avsc knows only the older form of Avro's IDL, in which the types stand inside a protocol.
const idl = readFileSync(new URL("sidecar.avdl", import.meta.url), "utf8").replace(/^(namespace|schema) .*$/gm, "");
const declared: avro.schema.RecordType[] = avro.readProtocol(`protocol Sidecar { ${idl} }`).types;
const registry: Record<string, avro.Type> = {};

/** Builds a type when it is first named, since the file uses types before it declares them. */
function named(name: unknown): avro.Type | undefined {
  const schema = declared.find((type) => type.name === name);
  return schema && (registry[schema.name] ?? avro.Type.forSchema(schema, { registry, typeHook: named }));
}

const commandType = avro.Type.forSchema("Command", { typeHook: named });
const eventType = avro.Type.forSchema("Event", { typeHook: named });

export function encode({ tag, ...fields }: Command, call: number): Buffer {
  return commandType.toBuffer({ call, body: { [tag]: fields } });
}

export function decode(frame: Buffer): Event {
  const { body } = eventType.fromBuffer(frame);
  return { tag: body.constructor.type.name, ...body.unwrap() };
}
