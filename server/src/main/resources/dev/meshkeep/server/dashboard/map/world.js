// One scope's containers as the map needs them: rectangles on the ground plane, with their owners and loads.

/** How long a container shows who had it before. */
export const AFTERGLOW_MS = 15_000;

const MAX_LEVELS = 200;
/** Neighbours that overlap by a rounding error are not stacked. */
const WITHIN = 0.999;

export class World {
  scope = null;
  layout = '';
  /** {id, name, x, z, width, depth, y, height} and, from the latest answer, {worker, from, state, load, entities, was, changedAt}. */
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

  #reshape({ scope, layout, ids, parts, boxes }) {
    const cells = ids.map((id, i) => {
      const [x, y, z, width, height, depth] = boxes.slice(6 * i, 6 * i + 6);
      const { lastWorker = '', was = '', changedAt = 0 } = this.byId.get(id) ?? {};
      // North is up, so z grows against the screen's y.
      return { id, name: parts[i] || id, x: x - width / 2, z: -z - depth / 2, width, depth, y, height, lastWorker, was, changedAt };
    });
    const placed = cells.filter((cell) => cell.width > 0 && cell.depth > 0);
    spreadCoincident(placed);
    const levels = levelsOf(placed);
    shelve(cells.filter((cell) => !(cell.width > 0 && cell.depth > 0)), placed);
    Object.assign(this, { scope, layout, cells, bounds: boundsOf(cells), levels });
    this.byId = new Map(cells.map((cell) => [cell.id, cell]));
  }
}

export const centreOf = (cell) => [cell.x + cell.width / 2, cell.z + cell.depth / 2];

export const covers = (cell, x, z) => x >= cell.x && x < cell.x + cell.width && z >= cell.z && z < cell.z + cell.depth;

/** Whether a container reaches a height. Null is the view from above, which has them all. */
export const isAt = (cell, y) => y === null || cell.y === y || (y >= cell.y - cell.height / 2 && y < cell.y + cell.height / 2);

/** Containers in the very same place, as an instance's parts often are, share it side by side. */
function spreadCoincident(cells) {
  for (const alike of Map.groupBy(cells, ({ x, y, z, width, depth }) => [x, y, z, width, depth].join()).values()) {
    const columns = Math.ceil(Math.sqrt(alike.length));
    const [width, depth] = [alike[0].width / columns, alike[0].depth / Math.ceil(alike.length / columns)];
    alike.sort((a, b) => a.name.localeCompare(b.name)).forEach((cell, i) =>
      Object.assign(cell, { x: cell.x + width * (i % columns), z: cell.z + depth * Math.floor(i / columns), width, depth }));
  }
}

/** The heights of the containers' centres, the highest first, if any container is above another. */
function levelsOf(cells) {
  const heights = [...new Set(cells.map((cell) => cell.y))].sort((a, b) => b - a);
  if (heights.length < 2) return [];
  const byX = cells.toSorted((a, b) => a.x - b.x);
  const isStacked = byX.some((cell, i) => {
    for (let j = i + 1; j < byX.length && byX[j].x < cell.x + cell.width * WITHIN; j++) {
      const other = byX[j];
      if (other.y !== cell.y && other.z < cell.z + cell.depth * WITHIN && cell.z < other.z + other.depth * WITHIN) return true;
    }
    return false;
  });
  const stride = Math.ceil(heights.length / MAX_LEVELS);
  return isStacked ? heights.filter((y, i) => i % stride === 0) : [];
}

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
