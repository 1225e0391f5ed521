// The map's card: the choice of scope, the canvas, news of a death, and the key.
import { get } from '../api.js';
import { toast } from '../dialogs.js';
import { h, patch } from '../dom.js';
import { feed, now } from '../feed.js';
import { count, plural, scopeName } from '../format.js';
import { route } from '../parts.js';
import { MapCanvas } from './canvas.js';
import { sceneOf } from './scene.js';
import { World } from './world.js';

const NEWS_MS = 45_000;
const MAX_SCOPES = 500;
const KEY = [['load', 'Load'], ['silent', 'Silent'], ['lost', 'Lost'], ['moved', 'Just moved'], ['held', 'Held'], ['group', 'Group'], ['portal', 'Portal']];

export class MapPanel {
  /** The selected container, as /api/state has it. */
  selected = null;
  #world = new World();
  #wanted = { scope: null, container: null };
  #level = null;
  #asked = 0;
  #onChange;
  #canvas = new MapCanvas((id) => this.select(id));
  #choices = h('div.choices');
  #news = h('div.news', { role: 'status' });
  #blank = h('p.blank');

  constructor(onChange) {
    this.#onChange = onChange;
    const find = h('input', { type: 'search', placeholder: 'Find a container', 'aria-label': 'Find a container by its id' });
    const onsubmit = (event) => {
      event.preventDefault();
      this.select(find.value.trim() || null);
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
  open(scope, container) {
    this.#wanted = { scope, container };
    if (!container) this.selected = null;
    this.#onChange();
    // The feed makes the same call next, and shows its failure.
    this.fetch().then(this.#onChange, () => {});
  }

  select(container) {
    const scope = container ? null : this.#world.scope;
    history.replaceState(null, '', route('overview', { scope, container }));
    this.open(scope, container);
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
    if (answer.scope !== this.#world.scope) {
      this.#level = null;
      this.#canvas.fit();
    }
    this.#world.update(answer, performance.now());
    if (!container && answer.worker.length) this.#wanted.scope = answer.scope;
    this.selected = answer.selected;
    if (!this.#world.levels.includes(this.#level)) this.#level = null;
  }

  render() {
    const world = this.#world;
    if (world.scope === null) return;
    this.#canvas.show(sceneOf(world, feed.state, this.#level), world.bounds, world.byId.get(this.#wanted.container) ?? null);
    patch(this.#choices, this.#scopeChoice(), world.levels.length > 0 && this.#levelChoice());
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
      this.#level = target.value ? Number(target.value) : null;
      this.render();
    };
    return h('select', { 'aria-label': 'Height', onchange },
      h('option', { value: '' }, 'From above'),
      this.#world.levels.map((y) => h('option', { key: `y ${y}`, value: y, selected: y === this.#level }, `At y = ${y}`)));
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
