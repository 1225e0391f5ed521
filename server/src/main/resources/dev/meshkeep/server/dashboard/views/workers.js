// Every worker, and the orders that an operator gives them.
import { get, post } from '../api.js';
import { ask, attempt, ordered } from '../dialogs.js';
import { h, patch } from '../dom.js';
import { feed } from '../feed.js';
import { count, duration, percent, plural } from '../format.js';
import { action, badge, card, empty, sparkline, table, workerName } from '../parts.js';
import { Read } from '../reads.js';
import { hueOf } from '../theme.js';

const SAMPLES = 90;
const SHOWN = 200;
const OBSTACLE_EVERY_MS = 2_000;

export function loadOverTime({ id, history, heartbeatAgeSeconds }) {
  const top = Math.max(1, ...history);
  // The trace of a silent worker slides away to the left.
  const slots = SAMPLES - Math.floor(heartbeatAgeSeconds);
  return sparkline(slots > 0 ? history.slice(-slots) : [], { top, slots: SAMPLES, gap: SAMPLES - slots, hue: hueOf(id), label: `Utilization of ${id} over ${SAMPLES} s, from 0 to ${percent(top)}` });
}

const ifHeard = (show) => (worker) => (worker.alive && worker.state !== 'silent' ? show(worker) : count(null));
export const loadOf = ifHeard((worker) => percent(worker.utilization));

/** A line of a dialog that says what an order would wait for. `orderOf` gives the order, or null for none. */
export function obstacleLine(orderOf) {
  const element = h('p.warn', { role: 'status' });
  const obstacle = new Read(
    async () => orderOf() && get('orders/obstacle', orderOf()),
    () => patch(element, obstacle.value?.waitsFor && `It would wait for ${obstacle.value.waitsFor}.`),
    OBSTACLE_EVERY_MS);
  return { element, refresh: () => obstacle.refresh(), follow: () => obstacle.tick() };
}

const COLUMNS = [
  ['Worker', (worker) => [workerName(worker.id), h('small', remark(worker)), worker.waitsFor && h('small.warn', `Its drain waits for ${worker.waitsFor}.`)], 'lead'],
  ['State', (worker) => badge(worker.state)],
  ['Utilization, last 90 s', (worker) => h('span.trend', loadOverTime(worker), h('span.number', loadOf(worker))), 'wide'],
  ['Tick', ifHeard((worker) => (worker.tickMs === null ? count(null) : `${worker.tickMs.toFixed(1)} ms`)), 'number'],
  ['Containers', (worker) => count(worker.containerCount), 'number'],
  ['Entities', ifHeard((worker) => count(worker.entities)), 'number'],
  ['Oldest unsaved', ifHeard((worker) => duration(worker.oldestDirtySeconds)), 'number'],
  ['Last heard', (worker) => `${worker.heard ? '' : 'over '}${duration(worker.heartbeatAgeSeconds)} ago`, 'number'],
  ['Orders', orders, 'end'],
];

export function workersView() {
  const filter = h('input', { type: 'search', placeholder: 'Filter by id or state', 'aria-label': 'Filter workers', oninput: render });
  const [list, foot] = [h('div'), h('p.foot')];

  function render() {
    const { workers, orchestrator } = feed.state;
    const text = filter.value.trim().toLowerCase();
    const found = workers.filter((worker) => worker.id.toLowerCase().includes(text) || worker.state === text);
    patch(list, found.length ? table(COLUMNS, found.slice(0, SHOWN), (worker) => worker.id) : empty(workers.length ? 'No worker matches.' : 'No worker has joined.'));
    patch(foot,
      found.length > SHOWN && `The first ${SHOWN} of ${count(found.length)} are shown. `,
      'A cordoned worker keeps its containers and gets no more; a drained one hands them all over. ',
      `The orchestrator ${orchestrator.leader} leads${orchestrator.leading ? '' : `, and this one, ${orchestrator.instance}, stands by`}.`);
  }

  return { element: h('div', h('h1.unseen', 'Workers'), card('workers', 'Workers', filter, list, foot)), render };
}

function remark(worker) {
  if (!worker.alive) return worker.reason;
  const ignored = worker.nonsense > 0 && `${plural(worker.nonsense, 'report')} ignored: ${worker.lastNonsense}`;
  return [worker.address, worker.capacity !== 1 && `capacity ${worker.capacity}`, ignored].filter(Boolean).join(' · ');
}

function orders({ id, alive, cordoned, drainOrdered, containerCount }) {
  const send = (order) => post(`workers/${order}`, { workerId: id });
  const button = (label, onclick) => action(label, onclick, { name: `${label} ${id}` });
  function confirmDrain() {
    const obstacle = obstacleLine(() => ({ workerId: id }));
    ask({
      title: `Drain ${id}?`,
      body: [h('p', `It is to hand its ${plural(containerCount, 'container')} to other workers and get no more, until you undo this or its process restarts.`), obstacle.element],
      verb: 'Drain',
      follow: obstacle.follow,
      submit: () => send('drain').then((answer) => ordered(`${id} is draining.`, answer)),
    });
  }
  return h('span.actions',
    cordoned
      ? button('Uncordon', () => attempt(send('uncordon'), `${id} is no longer cordoned.`))
      : alive && button('Cordon', () => attempt(send('cordon'), `${id} is cordoned.`)),
    alive && (drainOrdered ? button('Undrain', () => attempt(send('undrain'), `${id} is no longer drained.`)) : button('Drain', confirmDrain)));
}
