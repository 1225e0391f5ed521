// Paints a scene. Rectangles are snapped to device pixels, which is both sharper and quicker than blending edges.
import { centreOf, covers } from './world.js';

export const HANDOVER_MS = 900;
const NAMED_WIDTH = 76;
const stillness = matchMedia('(prefers-reduced-motion: reduce)');

export class Painter {
  #pen;
  #camera;
  #ratio = 1;
  #stripes = new Map();

  constructor(canvas, camera) {
    this.#pen = canvas.getContext('2d');
    this.#camera = camera;
  }

  paint(scene, outlined, nowMs) {
    const pen = this.#pen;
    const { width, height } = pen.canvas;
    this.#ratio = width / this.#camera.width;
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    const visible = this.#place(scene.cells, width, height);
    this.#fill(visible, scene.ink, nowMs);
    pen.scale(this.#ratio, this.#ratio);
    pen.textAlign = 'center';
    pen.textBaseline = 'middle';
    this.#name(visible, scene.ink);
    scene.links.forEach((link) => this.#link(link, scene.ink));
    scene.held.forEach((cell) => this.#pin(cell, 'II', 1, scene.ink.text, scene.ink.paper));
    scene.saturated.forEach((cell) => this.#pin(cell, '!', -1, scene.ink.bad, scene.ink.paper));
    outlined.forEach((cell) => this.#outline(cell, scene.ink));
    scene.labels.forEach((label) => this.#label(label, scene.ink));
  }

  /** Notes on each cell where it is in device pixels, and returns those that can be seen. */
  #place(cells, width, height) {
    const scale = this.#camera.scale * this.#ratio;
    const [originX, originY] = this.#camera.toScreen(0, 0).map((at) => at * this.#ratio);
    return cells.filter((cell) => {
      const gap = cell.width * scale > 24 ? 2 : +(cell.width * scale > 7);
      cell.left = Math.round(originX + cell.x * scale);
      cell.top = Math.round(originY + cell.z * scale);
      cell.across = Math.max(2, Math.round(originX + (cell.x + cell.width) * scale) - cell.left - gap);
      cell.down = Math.max(2, Math.round(originY + (cell.z + cell.depth) * scale) - cell.top - gap);
      return cell.left < width && cell.top < height && cell.left + cell.across > 0 && cell.top + cell.down > 0;
    });
  }

  #fill(cells, ink, nowMs) {
    const pen = this.#pen;
    let current = null;
    const use = (style) => style === current || (pen.fillStyle = current = style);
    for (const cell of cells) {
      use(cell.fill);
      pen.fillRect(cell.left, cell.top, cell.across, cell.down);
    }
    for (const cell of cells) {
      if (!cell.striped) continue;
      use(this.#stripesOf(ink.stripe));
      pen.fillRect(cell.left, cell.top, cell.across, cell.down);
    }
    // The last owner's colour shrinks into a corner, and stays there for a while.
    for (const cell of cells) {
      if (!cell.corner) continue;
      const left = stillness.matches ? 0 : Math.max(0, 1 - (nowMs - cell.changedAt) / HANDOVER_MS);
      const share = 0.38 + 0.62 * left * left;
      use(cell.corner);
      pen.fillRect(cell.left, cell.top, Math.ceil(cell.across * share), Math.ceil(cell.down * share));
    }
  }

  #stripesOf(colour) {
    if (!this.#stripes.has(colour)) {
      const tile = new OffscreenCanvas(10, 10).getContext('2d');
      Object.assign(tile, { strokeStyle: colour, lineWidth: 2 });
      tile.stroke(new Path2D('M-5 5L5 -5M-5 15L15 -5M5 15L15 5'));
      this.#stripes.set(colour, this.#pen.createPattern(tile.canvas, 'repeat'));
    }
    return this.#stripes.get(colour);
  }

  /** A name is left out where a container that is painted later would be under it. */
  #name(cells, ink) {
    this.#font(500, 11, ink.text);
    cells.forEach((cell, i) => {
      const [across, down] = [cell.across / this.#ratio, cell.down / this.#ratio];
      if (across < NAMED_WIDTH || down < NAMED_WIDTH / 2) return;
      const name = clipped(cell.name, across / 7);
      const [x, y] = [this.#middle(cell)[0], cell.top / this.#ratio + down - 11];
      const half = Math.min(this.#pen.measureText(name).width, across - 8) / 2;
      const corners = [-half, 0, half].flatMap((dx) => [-6, 6].map((dy) => this.#camera.toWorld(x + dx, y + dy)));
      if (!cells.some((above, j) => j > i && corners.some((corner) => covers(above, ...corner)))) this.#pen.fillText(name, x, y, across - 8);
    });
  }

  #link({ cells, dashed, split }, ink) {
    const pen = this.#pen;
    pen.strokeStyle = pen.fillStyle = split ? ink.bad : ink.text;
    pen.lineWidth = 1.5;
    pen.setLineDash(dashed ? [4, 4] : []);
    pen.beginPath();
    cells.forEach((cell) => pen.lineTo(...this.#middle(cell)));
    pen.stroke();
    pen.setLineDash([]);
    cells.forEach((cell) => this.#disc(...this.#middle(cell), 3));
  }

  /** A sign towards the upper right (side 1) or left (side -1) of a container. */
  #pin(cell, sign, side, colour, paper) {
    const [x, y] = this.#middle(cell);
    const [dx, dy] = [cell.across, cell.down].map((extent) => Math.max(0, extent / this.#ratio / 2 - 11));
    this.#pen.fillStyle = colour;
    this.#disc(x + side * dx, y - dy, 8);
    this.#font(800, 10, paper);
    this.#pen.fillText(sign, x + side * dx, y - dy + 0.5);
  }

  #outline(cell, ink) {
    Object.assign(this.#pen, { strokeStyle: ink.text, lineWidth: 2 });
    this.#pen.strokeRect(...[cell.left, cell.top, cell.across, cell.down].map((pixels) => pixels / this.#ratio));
  }

  #label({ cell, text, alarm }, ink) {
    const pen = this.#pen;
    const [x, y] = this.#middle(cell);
    const shown = clipped(text, 32);
    this.#font(600, 12, alarm ? ink.bad : `${ink.paper}e0`);
    const width = pen.measureText(shown).width + 16;
    pen.beginPath();
    pen.roundRect(x - width / 2, y - 11, width, 22, 11);
    pen.fill();
    pen.fillStyle = alarm ? ink.paper : ink.text;
    pen.fillText(shown, x, y + 0.5);
  }

  #disc(x, y, radius) {
    this.#pen.beginPath();
    this.#pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.#pen.fill();
  }

  #font(weight, size, colour) {
    Object.assign(this.#pen, { font: `${weight} ${size}px Inter, system-ui, sans-serif`, fillStyle: colour });
  }

  #middle(cell) {
    return this.#camera.toScreen(...centreOf(cell));
  }
}

/** Generated ids differ at their end. */
function clipped(text, most) {
  return text.length > most ? `…${text.slice(1 - Math.floor(most))}` : text;
}
