// The game: purses and wagons, played by lines of JSON on the standard input, as docs/sdk-conformance.md defines.
import { createInterface } from "node:readline";
import { Failure } from "./connection.js";
import type { Entity } from "./entity.js";
import { type EntityType, long, string } from "./types.js";
import { Worker } from "./worker.js";

type Goods = { gold: bigint; note: string | null };

type Request = { id: number } & (
  | { op: "list" }
  | ({ op: "spawn"; type: string; gold: number } & ({ container: string } | { carrier: string }))
  | { op: "set"; key: string; gold: number; note?: string }
  | { op: "save"; key: string }
  | { op: "move"; key: string; container: string }
  | { op: "trade"; from: string; to: string; amount: number }
);

const create = (): Goods => ({ gold: 0n, note: "" });
const types: EntityType<Goods>[] = [
  { name: "purse", carrier: false, stored: [long("gold")], travelling: [string("note")], create },
  { name: "wagon", carrier: true, stored: [long("gold")], travelling: [], create },
];

const workerId = process.argv.slice(2).at(-1);
if (!workerId) throw new Error("Usage: node dist/driver.js WORKER_ID");
const worker = new Worker(workerId, types);

function held(key: string): Entity<Goods> {
  const entity = [...worker.entities.values()].find((candidate) => candidate.key === key);
  if (!entity) throw new Failure("NOT_HELD", `${key} is not here`);
  return entity;
}

function describe({ key, type, state, place }: Entity<Goods>): object {
  return {
    key,
    type: type.name,
    gold: Number(state.gold),
    note: state.note,
    container: place.container,
    carrier: place.carrierKey,
  };
}

async function perform(request: Request): Promise<object> {
  switch (request.op) {
    case "list": {
      const entities = [...worker.entities.values()].map(describe);
      return { joined: worker.isJoined, deaths: worker.deaths, ready: [...worker.readyContainers], entities };
    }
    case "spawn": {
      const type = types.find(({ name }) => name === request.type);
      if (!type) throw new Failure("INVALID", `no type is named ${request.type}`);
      const where = "carrier" in request ? held(request.carrier) : request.container;
      const { key } = await worker.spawn(type, { gold: BigInt(request.gold), note: "" }, where);
      return { key };
    }
    case "set": {
      const { state } = held(request.key);
      state.gold = BigInt(request.gold);
      state.note = request.note ?? state.note;
      return {};
    }
    case "save":
      await worker.saveNow(held(request.key));
      return {};
    case "move":
      await worker.move(held(request.key), request.container);
      return {};
    case "trade": {
      const [from, to] = [held(request.from), held(request.to)];
      await worker.together(`trade:${request.id}`, [from, to], () => {
        from.state.gold -= BigInt(request.amount);
        to.state.gold += BigInt(request.amount);
      });
      return {};
    }
    default:
      throw new Failure("INVALID", "this driver has only the basic operations");
  }
}

async function answer(line: string): Promise<void> {
  let request: Request | undefined;
  try {
    request = JSON.parse(line) as Request;
    console.log(JSON.stringify({ id: request.id, ...(await perform(request)) }));
  } catch (error) {
    console.error(String(error));
    console.log(JSON.stringify({ id: request?.id, error: error instanceof Failure ? error.kind : "INVALID" }));
  }
}

const frames = setInterval(() => worker.tick(), 1000 / 60);
const input = createInterface(process.stdin)
  .on("line", answer)
  .on("close", () => worker.leave());
await worker.run();
clearInterval(frames);
input.close();
