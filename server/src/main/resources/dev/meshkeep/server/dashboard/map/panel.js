// The map's card: the choice of scope, the canvas, news of a death, and the key.
import { get } from '../api.js';
import { toast } from '../dialogs.js';
import { h, patch } from '../dom.js';
import { feed, now } from '../feed.js';
import { capital, count, plural, scopeName } from '../format.js';
import { route } from '../parts.js';
import { MapCanvas } from './canvas.js';
import { sceneOf } from './scene.js';
import { isAt, World } from './world.js';

const NEWS_MS = 45_000;
const MAX_SCOPES = 500;
const KEY = [['load', 'Load'], ['silent', 'Silent'], ['lost', 'Lost'], ['moved', 'Just moved'], ['held', 'Held'], ['group', 'Group'], ['portal', 'Portal']];

export class MapPanel {
  /** The selected container, as /api/state has it. */
  selected = null;
  #world = new World();
  #wanted = { scope: null, container: null };
  #level = null;
  #found = null;
  #asked = 0;
  #onChange;
  #canvas = new MapCanvas((id) => this.select(id));
  #choices = h('div.choices');
  #news = h('div.news', { role: 'status' });
  #blank = h('p.blank');

  constructor(onChange) {
    this.#onChange = onChange;
    const find = h('input', { type: 'search', placeholder: 'Find a container', 'aria-label': 'Find a container by its id or part' });
    const onsubmit = (event) => {
      event.preventDefault();
      if (find.value.trim()) this.#find(find.value.trim()).catch((error) => toast(capital(error.message), 'bad'));
      else this.select(null);
    };
    const button = (sign, name, onclick) => h('button', { onclick, 'aria-label': name, title: name }, sign);
    this.element = h('section.card.map', { 'aria-label': 'World' },
      h('header', h('h2', 'World'), this.#news, this.#choices, h('form', { onsubmit }, find)),
      h('div.stage', this.#canvas.element, this.#blank, h('div.zoom',
        button('+', 'Zoom in', () => this.#canvas.zoom(1)),
        button('−', 'Zoom out', () => this.#canvas.zoom(-1)),
        button('□', 'Show all', () => this.#canvas.fit()))),
      h('ul.key', KEY.map(([name, text]) => h('li', h(`i.${name}`), text))));
  }

  /** A container alone brings its scope with it. With neither, the service picks the largest scope. */
  open(parameters) {
    const [scope, container] = [parameters.get('scope'), parameters.get('container')];
    const y = Number.parseFloat(parameters.get('y'));
    this.#wanted = { scope, container };
    this.#level = Number.isFinite(y) ? y : null;
    if (!container) this.selected = null;
    this.#onChange();
    // The feed makes the same call next, and shows its failure.
    this.fetch().then(this.#onChange, () => {});
  }

  select(container, y = this.#level) {
    this.#go(route('overview', { scope: container ? null : this.#world.scope, container, y }));
  }

  /** Looking around the map leaves no trail for the Back button. */
  #go(hash) {
    // An answer may come after the operator has gone to another view.
    if (!this.element.isConnected) return;
    history.replaceState(null, '', hash);
    this.open(new URLSearchParams(hash.split(/\?(.*)/)[1]));
  }

  async #find(text) {
    const { container } = await get('map/find', { text, scope: this.#world.scope });
    if (!container) throw new Error(`no container that is leased has "${text}" in its id or part.`);
    this.#found = container.id;
    this.select(container.id, null);
  }

  async fetch(timeoutMs) {
    const turn = ++this.#asked;
    const { scope, container } = this.#wanted;
    const answer = await get('map', { scope, container, layout: this.#world.layout }, timeoutMs);
    if (turn !== this.#asked) return;
    if (container && !answer.selected) {
      toast(`No container ${container} is leased.`, 'bad');
      return this.select(null);
    }
    if (answer.scope !== this.#world.scope) this.#canvas.fit();
    this.#world.update(answer, performance.now());
    if (!container && answer.worker.length) this.#wanted.scope = answer.scope;
    this.selected = answer.selected;
    const cell = this.#world.byId.get(container);
    // What was found may lie under others, so the map goes to its height.
    const isHidden = cell && (!isAt(cell, this.#level) || (container === this.#found && this.#world.levels.length > 0));
    this.#found = null;
    if (isHidden) this.select(container, cell.y);
  }

  render() {
    const world = this.#world;
    if (world.scope === null) return;
    this.#canvas.show(sceneOf(world, feed.state, this.#level), world.bounds, world.byId.get(this.#wanted.container) ?? null);
    patch(this.#choices, this.#scopeChoice(), (world.levels.length > 0 || this.#level !== null) && this.#levelChoice());
    patch(this.#blank, !world.cells.length && 'No container is leased here. Start with --world, or have a worker request chunks.');
    patch(this.#news, news());
  }

  #scopeChoice() {
    const here = { scope: this.#world.scope, containers: this.#world.cells.length };
    const scopes = feed.state.scopes.slice(0, MAX_SCOPES);
    if (!scopes.some((row) => row.scope === here.scope)) scopes.unshift(here);
    const onchange = ({ target }) => (location.hash = route('overview', { scope: target.value }));
    return h('select', { key: `in ${here.scope}`, 'aria-label': 'Scope', onchange },
      scopes.map((row) => h('option', { key: `of ${row.scope}`, value: row.scope, selected: row.scope === here.scope }, `${scopeName(row.scope)} (${count(row.containers)})`)),
      feed.state.scopes.length > MAX_SCOPES && h('option', { disabled: true }, 'For other scopes, find one of their containers'));
  }

  #levelChoice() {
    const onchange = ({ target }) => {
      const y = target.value ? Number(target.value) : null;
      const cell = this.#world.byId.get(this.#wanted.container);
      this.select(cell && isAt(cell, y) ? cell.id : null, y);
    };
    const levels = [...new Set([...this.#world.levels, this.#level ?? []].flat())].sort((a, b) => b - a);
    return h('select', { key: 'height', 'aria-label': 'Height', onchange },
      h('option', { value: '', selected: this.#level === null }, 'From above'),
      levels.map((y) => h('option', { key: `y ${y}`, value: y, selected: y === this.#level }, `At y = ${y}`)));
  }
}

/** A death is over in seconds, so the map goes on telling of it for a while. */
function news() {
  const { containerStates, orchestrator, workers } = feed.state;
  if (orchestrator.clearing) return h('p.bad', 'The world is being cleared');
  const silent = workers.filter((worker) => worker.state === 'silent');
  if (silent.length) return h('p.warn', silent.length === 1 ? `${silent[0].id} has fallen silent` : `${silent.length} workers have fallen silent`);
  const latest = feed.events.find((event) => event.kind === 'death' || event.kind === 'recovery');
  if (latest && now() - latest.at < NEWS_MS) return h(latest.kind === 'death' ? 'p.bad' : 'p.good', latest.text);
  return containerStates.unowned > 0 && h('p.bad', `${plural(containerStates.unowned, 'container has', 'containers have')} no worker`);
}
