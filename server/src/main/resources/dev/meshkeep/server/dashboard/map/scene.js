// Decides how everything looks, once for each update, so that a frame only has to paint.
import { hueOf, isDark } from '../theme.js';
import { centreOf, isAt, nearest } from './world.js';

const SHADES = 8;
const MAX_LABELS = 40;
const MAX_LINKED = 64;

const INKS = {
  light: { text: '#18202e', paper: '#ffffff', bad: '#d22d3d', lost: '#f6c9cd', silent: '#cfd4dc', idle: '#dfe3ea', stripe: '#18202e55' },
  dark: { text: '#f2f5fa', paper: '#12161f', bad: '#ff6b78', lost: '#5b2229', silent: '#39404d', idle: '#252b37', stripe: '#ffffff44' },
};

/** A worker's colour, from pale at no load to full at the heaviest. */
function shade(worker, share) {
  const [lightness, chroma] = isDark() ? [0.38 + 0.32 * share, 0.05 + 0.085 * share] : [0.89 - 0.21 * share, 0.05 + 0.085 * share];
  return `oklch(${lightness.toFixed(3)} ${chroma.toFixed(3)} ${hueOf(worker)})`;
}

export function sceneOf(world, state, level) {
  const ink = INKS[isDark() ? 'dark' : 'light'];
  const silent = new Set(state.workers.filter((worker) => worker.state === 'silent').map((worker) => worker.id));
  const cells = world.cells.filter((cell) => isAt(cell, level));
  const ramps = new Map();
  const rampOf = (worker) => ramps.get(worker)
    ?? ramps.set(worker, Array.from({ length: SHADES }, (_, step) => shade(worker, step / (SHADES - 1)))).get(worker);

  for (const cell of cells) {
    const lost = ['recovering', 'unowned', 'parked'].includes(cell.state);
    const step = world.highLoad && cell.load !== null ? Math.round((SHADES - 1) * Math.sqrt(Math.min(1, cell.load / world.highLoad))) : 2;
    if (lost) cell.fill = ink.lost;
    else if (silent.has(cell.worker)) cell.fill = ink.silent;
    else cell.fill = cell.worker ? rampOf(cell.worker)[cell.state === 'restoring' ? 0 : step] : ink.idle;
    cell.striped = lost || silent.has(cell.worker) || cell.state === 'restoring';
    cell.corner = cell.from || cell.was ? rampOf(cell.from || cell.was)[SHADES - 1] : '';
  }
  // Small and high containers go on top. Among equals, runs of one colour paint faster.
  cells.sort((a, b) => b.width * b.depth - a.width * a.depth || a.y - b.y || (a.fill < b.fill ? -1 : +(a.fill > b.fill)));

  const find = (ids) => ids.map((id) => world.byId.get(id)).filter((cell) => cell && isAt(cell, level));
  const link = (dashed) => (row) => ({ cells: find(row.containers.slice(0, MAX_LINKED)), dashed, split: row.split });
  return {
    ink,
    cells,
    changedAt: cells.reduce((latest, cell) => Math.max(latest, cell.changedAt), 0),
    labels: labelsOf(cells, silent),
    links: [...state.cohesion.groups.map(link(false)), ...state.cohesion.portals.map(link(true))].filter((one) => one.cells.length),
    held: find(state.cohesion.holds.map((hold) => hold.container)),
    saturated: find(state.assignment.saturated.map((row) => row.container)),
  };
}

/** Each worker's name, on the container nearest to the middle of what it has, so that colour is not the only sign. */
function labelsOf(cells, silent) {
  const territories = Map.groupBy(cells.filter((cell) => cell.worker), (cell) => cell.worker);
  if (territories.size > MAX_LABELS) return [];
  return [...territories].map(([worker, owned]) => {
    const [x, z] = [0, 1].map((axis) => owned.reduce((sum, cell) => sum + centreOf(cell)[axis], 0) / owned.length);
    const cell = nearest(owned, (cx, cz) => Math.hypot(cx - x, cz - z));
    const trouble = cell.state === 'recovering' ? 'dead' : silent.has(worker) && 'silent';
    return { cell, text: trouble ? `${worker} is ${trouble}` : worker, alarm: !!trouble };
  });
}
