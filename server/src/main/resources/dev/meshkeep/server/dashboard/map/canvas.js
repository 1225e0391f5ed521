// The map's canvas: pointer, wheel and keys in, frames out. It paints only when something has changed.
import { h } from '../dom.js';
import { count, percent } from '../format.js';
import { Camera } from './camera.js';
import { HANDOVER_MS, Painter } from './painter.js';
import { centreOf, covers, nearest } from './world.js';

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_STEP = 1.6;
const DRAG_PIXELS = 4;

export class MapCanvas {
  element = h('canvas', {
    tabindex: 0,
    role: 'application',
    'aria-label': 'Map of containers. Arrow keys select, plus and minus zoom, 0 shows all, Escape clears.',
  });
  #camera = new Camera();
  #painter = new Painter(this.element, this.#camera);
  #onSelect;
  #scene = null;
  #bounds = null;
  #selected = null;
  #hovered = null;
  #press = null;
  #frame = 0;

  constructor(onSelect) {
    this.#onSelect = onSelect;
    new ResizeObserver(() => this.#resize()).observe(this.element);
    this.element.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
    Object.assign(this.element, {
      onkeydown: (event) => this.#key(event),
      onpointerdown: (event) => (this.#press = { x: event.offsetX, y: event.offsetY, dragged: false }),
      onpointermove: (event) => this.#move(event),
      onpointerup: (event) => this.#release(event),
      onpointercancel: () => (this.#press = null),
      onpointerleave: () => this.#hover(null),
    });
  }

  show(scene, bounds, selected) {
    const isNew = selected && selected.id !== this.#selected?.id;
    [this.#scene, this.#bounds, this.#selected] = [scene, bounds, selected];
    if (this.#camera.fitted) this.fit();
    if (isNew && !this.#camera.fitted && !this.#camera.shows(...centreOf(selected))) this.#camera.centre(...centreOf(selected));
    this.#invalidate();
  }

  fit() {
    if (this.#scene) this.#camera.fit(this.#bounds, this.#scene.cells.length);
    this.#invalidate();
  }

  zoom(steps, ...at) {
    this.#camera.zoom(ZOOM_STEP ** steps, ...at);
    this.#invalidate();
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width) return;
    Object.assign(this.#camera, { width, height });
    Object.assign(this.element, { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) });
    if (this.#camera.fitted) this.fit();
    this.#invalidate();
  }

  #invalidate() {
    if (this.#frame) return;
    this.#frame = requestAnimationFrame((nowMs) => {
      this.#frame = 0;
      if (!this.#scene || !this.#camera.width) return;
      // Until the map is zoomed, a finger on it scrolls the page.
      this.element.classList.toggle('zoomed', !this.#camera.fitted);
      this.#painter.paint(this.#scene, [this.#hovered, this.#selected].filter((cell) => this.#scene.cells.includes(cell)), nowMs);
      if (nowMs - this.#scene.changedAt < HANDOVER_MS) this.#invalidate();
    });
  }

  /** The topmost first. */
  #cellsAt({ offsetX, offsetY }) {
    const [x, z] = this.#camera.toWorld(offsetX, offsetY);
    return this.#scene?.cells.filter((cell) => covers(cell, x, z)).reverse() ?? [];
  }

  #hover(cell) {
    if (cell === this.#hovered) return;
    this.#hovered = cell;
    this.element.title = cell ? `${cell.name}\n${cell.worker || 'nobody'}, ${cell.state}\n${count(cell.entities)} entities, load ${percent(cell.load)}` : '';
    this.#invalidate();
  }

  #move(event) {
    const press = this.#press;
    if (!press || !event.buttons) return this.#hover(this.#cellsAt(event)[0] ?? null);
    const [dx, dy] = [event.offsetX - press.x, event.offsetY - press.y];
    if (!press.dragged && Math.hypot(dx, dy) < DRAG_PIXELS) return;
    if (event.pointerType === 'touch' && this.#camera.fitted) return;
    this.element.setPointerCapture(event.pointerId);
    this.#press = { x: event.offsetX, y: event.offsetY, dragged: true };
    this.#camera.pan(dx, dy);
    this.#invalidate();
  }

  /** Each further click goes one container deeper. */
  #release(event) {
    const stack = this.#cellsAt(event);
    if (this.#press && !this.#press.dragged) this.#onSelect((stack[stack.indexOf(this.#selected) + 1] ?? stack[0])?.id ?? null);
    this.#press = null;
  }

  /** The wheel scrolls the page unless the map has the focus. A pinch on a trackpad comes with ctrlKey. */
  #wheel(event) {
    if (document.activeElement !== this.element && !event.ctrlKey) return;
    event.preventDefault();
    this.zoom(-Math.max(-1, Math.min(1, event.deltaY / (event.ctrlKey ? 40 : 160))), event.offsetX, event.offsetY);
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || !this.#scene) return;
    if (event.key in ARROWS) this.#step(...ARROWS[event.key]);
    else if (['+', '=', '-'].includes(event.key)) this.zoom(event.key === '-' ? -1 : 1);
    else if (event.key === '0') this.fit();
    else if (event.key === 'Escape') this.#onSelect(null);
    else return;
    event.preventDefault();
  }

  #step(dx, dz) {
    const [fromX, fromZ] = this.#selected ? centreOf(this.#selected) : [this.#camera.x, this.#camera.z];
    const next = nearest(this.#scene.cells, (x, z) => {
      if (!this.#selected) return Math.hypot(x - fromX, z - fromZ);
      const ahead = (x - fromX) * dx + (z - fromZ) * dz;
      return ahead > 0 ? ahead + 3 * Math.abs((x - fromX) * dz + (z - fromZ) * dx) : Infinity;
    });
    if (next) this.#onSelect(next.id);
  }
}
