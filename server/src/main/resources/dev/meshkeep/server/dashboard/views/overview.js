// The mesh at a glance.
import { get } from '../api.js';
import { h, patch } from '../dom.js';
import { feed } from '../feed.js';
import { count, duration, percent } from '../format.js';
import { inspector } from '../map/inspector.js';
import { MapPanel } from '../map/panel.js';
import { badge, card, empty, route, sparkline, workerName } from '../parts.js';
import { cohesionCard } from './cohesion.js';
import { planCard } from './plan.js';
import { cacheCard, persistenceCard } from './storage.js';
import { eventList } from './timeline.js';
import { loadOf, loadOverTime } from './workers.js';

const WORKERS_SHOWN = 8;
const TOOLS_EVERY_MS = 5_000;

export function overviewView() {
  const [tiles, side, cards] = [h('div.tiles'), h('div.side'), h('div.cards')];
  const map = new MapPanel(() => feed.state && render());
  let tools = null;
  let toolsAskedAt = -Infinity;

  function render() {
    const { state } = feed;
    patch(tiles, tilesOf(state));
    map.render();
    patch(side, workersCard(state.workers), map.selected
      ? inspector(map.selected, () => map.select(null))
      : card('latest', 'Latest events', h('a', { href: route('timeline') }, 'Timeline'), eventList(feed.events.slice(0, 12))));
    patch(cards, persistenceCard(state, tools), planCard(state, 4), cohesionCard(state.cohesion, 3), state.cache && cacheCard(state.cache));
  }

  function fetch(timeoutMs) {
    if (performance.now() - toolsAskedAt > TOOLS_EVERY_MS) {
      toolsAskedAt = performance.now();
      // An instance without the store has no such route, and its card does without.
      get('tools/status', {}, timeoutMs).then((answer) => (tools = answer), () => (tools = null));
    }
    return map.fetch(timeoutMs);
  }

  return {
    element: h('div.overview', h('h1.unseen', 'Overview'), tiles, map.element, side, cards),
    open: (parameters) => map.open(parameters),
    fetch,
    render,
  };
}

function tile(label, value, note, tone = 'quiet') {
  return h('div.card.tile', h('span.label', label), h('strong', value), h(`span.note.${tone}`, note));
}

function tilesOf({ workers, containerStates, persistence, scale }) {
  // What a silent worker last said is no news of the mesh.
  const { heard = [], silent = [] } = Object.groupBy(workers.filter((worker) => worker.alive), (worker) => (worker.state === 'silent' ? 'silent' : 'heard'));
  const unheard = silent.reduce((sum, worker) => sum + worker.containerCount, 0);
  const tally = (entries) => entries.map(([state, n]) => `${count(n)} ${state}`).join(', ');
  const oddWorkers = Object.entries(Object.groupBy(workers, (worker) => worker.state))
    .filter(([state]) => state !== 'active' && state !== 'left').map(([state, rows]) => [state, rows.length]);
  const oddContainers = Object.entries({ 'on silent workers': unheard, ...containerStates }).filter(([state, n]) => n > 0 && state !== 'active');
  const containers = Object.values(containerStates).reduce((a, b) => a + b, 0);
  const oldest = heard.length ? Math.max(...heard.map((worker) => worker.oldestDirtySeconds)) : null;
  const ailing = workers.some((worker) => ['silent', 'dying', 'dead'].includes(worker.state));
  const measured = heard.some((worker) => worker.utilization !== null);
  const rate = persistence.here?.versionsPerSecond;
  return [
    tile('Workers', count(heard.length), tally(oddWorkers) || (heard.length ? 'all active' : 'none runs'), ailing ? 'bad' : 'quiet'),
    tile('Containers', count(containers), tally(oddContainers) || (containers ? 'all active' : 'none is leased'), unheard || containerStates.unowned || containerStates.parked || containerStates.recovering ? 'bad' : 'quiet'),
    persistence.connected
      ? tile('Stored entities', count(persistence.entities), `${count(heard.reduce((sum, worker) => sum + worker.entities, 0))} alive on workers`)
      : tile('Stored entities', count(null), 'the store does not answer', 'bad'),
    tile('Saves a second', count(rate), rate != null && sparkline(feed.rates, { top: Math.max(...feed.rates), slots: 120, label: 'Saves a second, over the last minute' })),
    tile('Oldest unsaved', duration(oldest), silent.length ? 'not known for all' : 'on any worker', oldest > 5 || silent.length ? 'bad' : 'quiet'),
    tile('Peak load', percent(measured ? scale.peak : null), measured ? `mean ${percent(scale.mean)}` : 'not measured yet', scale.peak > 1 ? 'bad' : 'quiet'),
  ];
}

function workersCard(all) {
  const present = all.filter((worker) => worker.state !== 'left');
  // When not all fit, those that need attention come first.
  const workers = present.length > WORKERS_SHOWN ? present.toSorted((a, b) => Number(a.state === 'active') - Number(b.state === 'active')) : present;
  return card('crew', 'Workers', h('a', { href: route('workers') }, workers.length > WORKERS_SHOWN ? `All ${count(workers.length)}` : 'Manage'),
    workers.length ? h('ul', workers.slice(0, WORKERS_SHOWN).map((worker) => h('li', { key: worker.id },
      workerName(worker.id), badge(worker.state), loadOverTime(worker), h('span.number', loadOf(worker)))))
      : empty('No worker has joined.'));
}
