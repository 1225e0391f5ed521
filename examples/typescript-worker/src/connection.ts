// One connection to the sidecar: its address, the preamble, frames, and calls with their results.
import { readFileSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type Command, decode, type Event, encode } from "./frames.js";

const PREAMBLE = Buffer.from("MKSC\x01\0\0\0", "ascii");

/** `kind` is a FailureKind or a ClosingCause of the protocol. */
export class Failure extends Error {
  constructor(
    readonly kind: string,
    why: string,
  ) {
    super(`${kind}: ${why}`);
  }
}

export class Connection {
  readonly token: string = "";
  readonly #socket: Socket;
  readonly #calls = new Map<number, { resolve: () => void; reject: (failure: Failure) => void }>();
  #lastId = 0;
  #hasLeft = false;

  constructor() {
    const home = join(homedir(), ".meshkeep");
    const address = process.env.MESHKEEP_SIDECAR ?? join(home, "sidecar.sock");
    const [, host, port] = /^tcp:(.+):(\d+)$/.exec(address) ?? [];
    if (host) {
      this.token = process.env.MESHKEEP_SIDECAR_TOKEN ?? readFileSync(join(home, "sidecar.token"), "utf8").trim();
    }
    this.#socket = host ? connect({ host, port: Number(port), noDelay: true }) : connect(address);
    this.#socket.write(PREAMBLE);
  }

  /** Calls and spawns share this counter. */
  nextId(): number {
    return ++this.#lastId;
  }

  send(command: Command, call = 0): void {
    if (this.#hasLeft || !this.#socket.writable) return;
    this.#hasLeft = command.tag === "Leave";
    const frame = encode(command, call);
    const length = Buffer.alloc(4);
    length.writeUInt32LE(frame.length);
    // All that is sent before the game next yields goes out in one write.
    this.#socket.cork();
    this.#socket.write(Buffer.concat([length, frame]));
    process.nextTick(() => this.#socket.uncork());
  }

  call(command: Command): Promise<void> {
    if (this.#socket.destroyed) return Promise.reject(new Failure("NOT_JOINED", "the connection has closed"));
    const call = this.nextId();
    this.send(command, call);
    return new Promise((resolve, reject) => this.#calls.set(call, { resolve, reject }));
  }

  close(): void {
    this.#socket.destroy();
  }

  /** Settles the calls and yields every other event, in order, until the connection closes. */
  async *events(): AsyncGenerator<Event> {
    try {
      for await (const frame of this.#frames()) {
        const event = decode(frame);
        if (event.tag !== "Done" && event.tag !== "Failed") {
          yield event;
          continue;
        }
        const waiting = this.#calls.get(event.call);
        this.#calls.delete(event.call);
        if (event.tag === "Done") waiting?.resolve();
        else if (waiting) waiting.reject(new Failure(event.kind, event.why));
        else console.error(`A command failed with ${event.kind}: ${event.why}`);
        // The code that awaits the result must run before the next event is handled.
        await setImmediate();
      }
    } finally {
      for (const { reject } of this.#calls.values()) reject(new Failure("INTERRUPTED", "the connection has closed"));
    }
  }

  async *#frames(): AsyncGenerator<Buffer> {
    let unread = Buffer.alloc(0);
    let greeted = false;
    for await (const chunk of this.#socket) {
      unread = Buffer.concat([unread, chunk]);
      if (!greeted) {
        if (unread.length < PREAMBLE.length) continue;
        const theirs = unread.subarray(0, PREAMBLE.length);
        if (!theirs.equals(PREAMBLE)) {
          throw new Failure("PROTOCOL", `the preamble is ${theirs.toString("hex")}, not ${PREAMBLE.toString("hex")}`);
        }
        unread = unread.subarray(PREAMBLE.length);
        greeted = true;
      }
      while (unread.length >= 4) {
        const end = 4 + unread.readUInt32LE();
        if (unread.length < end) break;
        yield unread.subarray(4, end);
        unread = unread.subarray(end);
      }
    }
  }
}
