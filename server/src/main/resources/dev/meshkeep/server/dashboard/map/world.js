// One scope's containers as the map needs them: rectangles on the ground plane, with their owners and loads.

/** How long a container shows who had it before. */
export const AFTERGLOW_MS = 15_000;

export class World {
  scope = null;
  layout = '';
  /** {id, x, z, width, depth, y} and, from the latest answer, {worker, from, state, load, entities, was, changedAt}. */
  cells = [];
  byId = new Map();
  /** The heights at which containers are stacked, or none if each can be seen from above. */
  levels = [];
  bounds = { x: 0, z: 0, width: 1, depth: 1 };
  /** The load that gets the strongest shade. One outlier would make all the rest look idle. */
  highLoad = 0;

  /** Takes an answer of /api/map. */
  update(answer, nowMs) {
    if (answer.ids) this.#reshape(answer);
    const loads = Float64Array.from(answer.load).sort();
    this.highLoad = loads[Math.floor(loads.length * 0.97)] || loads.at(-1);
    this.cells.forEach((cell, i) => {
      const worker = answer.workers[answer.worker[i]];
      if (worker && cell.lastWorker && worker !== cell.lastWorker) Object.assign(cell, { was: cell.lastWorker, changedAt: nowMs });
      if (nowMs - cell.changedAt > AFTERGLOW_MS) cell.was = '';
      cell.worker = worker;
      cell.lastWorker = worker || cell.lastWorker;
      cell.from = answer.workers[answer.from[i]];
      cell.state = answer.states[answer.state[i]];
      cell.load = answer.load[i];
      cell.entities = answer.entities[i];
    });
  }

  #reshape({ scope, layout, ids, boxes }) {
    const cells = ids.map((id, i) => {
      const [x, y, z, width, depth] = boxes.slice(5 * i, 5 * i + 5);
      const { lastWorker = '', was = '', changedAt = 0 } = this.byId.get(id) ?? {};
      // North is up, so z grows against the screen's y.
      return { id, x: x - width / 2, z: -z - depth / 2, width, depth, y, lastWorker, was, changedAt };
    });
    const placed = cells.filter((cell) => cell.width > 0 && cell.depth > 0);
    const stacked = new Set(placed.map((cell) => `${cell.x},${cell.z},${cell.width}`)).size < placed.length;
    const levels = [...new Set(placed.map((cell) => cell.y))].sort((a, b) => b - a);
    shelve(cells.filter((cell) => !(cell.width > 0 && cell.depth > 0)), placed);
    Object.assign(this, { scope, layout, cells, bounds: boundsOf(cells), levels: stacked && levels.length > 1 ? levels : [] });
    this.byId = new Map(cells.map((cell) => [cell.id, cell]));
  }
}

export const centreOf = (cell) => [cell.x + cell.width / 2, cell.z + cell.depth / 2];

export function boundsOf(cells) {
  if (!cells.length) return { x: 0, z: 0, width: 1, depth: 1 };
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const cell of cells) {
    left = Math.min(left, cell.x);
    top = Math.min(top, cell.z);
    right = Math.max(right, cell.x + cell.width);
    bottom = Math.max(bottom, cell.z + cell.depth);
  }
  return { x: left, z: top, width: right - left, depth: bottom - top };
}

/** Lines up the containers that have no place of their own, below the others. */
function shelve(placeless, placed) {
  const above = boundsOf(placed);
  const columns = Math.max(Math.ceil(Math.sqrt(placeless.length * 2)), placed.length ? 24 : 1);
  const side = above.width / columns;
  placeless.forEach((cell, i) => Object.assign(cell, {
    x: above.x + side * (i % columns),
    z: above.z + above.depth + side * (0.5 + Math.floor(i / columns)),
    width: side,
    depth: side,
  }));
}

/** The cell for which `distance` is least and finite. */
export function nearest(cells, distance) {
  let best = null;
  let least = Infinity;
  for (const cell of cells) {
    const far = distance(...centreOf(cell));
    if (far < least) [best, least] = [cell, far];
  }
  return best;
}
