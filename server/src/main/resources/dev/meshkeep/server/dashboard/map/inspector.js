// The container that is selected on the map.
import { post } from '../api.js';
import { ask, ordered } from '../dialogs.js';
import { h } from '../dom.js';
import { feed } from '../feed.js';
import { count, duration, percent } from '../format.js';
import { action, badge, card, containerLink, facts, field, route, workerName } from '../parts.js';
import { obstacleLine } from '../views/workers.js';

export function inspector(container, onClose) {
  const hold = feed.state.cohesion.holds.find((row) => row.container === container.id);
  const pin = feed.state.cohesion.pins.find((row) => row.container === container.id);
  const move = feed.state.assignment.moves.find((row) => row.container === container.id);
  return card('inspector', 'Container', h('button.bare', { onclick: onClose }, 'Close'),
    h('p.subject', { 'aria-live': 'polite' }, h('span.id', container.part || container.id), workerName(container.worker), badge(container.state)),
    facts(
      ['Entities', h('a', { href: route('entities', { container: container.id }) }, count(container.entities))],
      ['Load', percent(container.utilization)],
      container.part && ['Id', h('span.id', container.id)],
      ['Lease epoch', count(container.epoch)],
      ['Centre', container.center.join(', ')],
      container.from && ['Coming from', workerName(container.from)],
      container.hint && ['Hint', h('code', container.hint)],
      container.pinnedTo && ['Pinned to', workerName(container.pinnedTo)],
      container.follows && ['Follows', containerLink(container.follows)],
      hold && ['Held for', duration(hold.seconds)]),
    pin?.waitsFor && h('p.warn', `Its pin waits for ${pin.waitsFor}.`),
    move && h('p.reason', `From ${move.from}: ${move.reason}`),
    h('div.actions', action('Set hint', () => askHint(container)), action('Pin', () => askPin(container))));
}

function askHint({ id, hint }) {
  ask({
    title: `Hint for ${id}`,
    verb: 'Set hint',
    body: field('Hint', h('input', { name: 'hint', value: hint, placeholder: 'x2,group=keep,seam=0.5,dedicated' }), 'Left empty, the authored hint applies again.'),
    submit: (form) => post('containers/hint', { containerId: id, hint: form.get('hint').trim() || null }).then(() => 'The hint is set.'),
  });
}

function askPin({ id, pinnedTo }) {
  const states = new Map(feed.state.workers.filter((worker) => worker.alive || worker.id === pinnedTo).map((worker) => [worker.id, worker.state]));
  if (pinnedTo && !states.has(pinnedTo)) states.set(pinnedTo, 'gone');
  const choice = h('select', { name: 'worker', onchange: () => obstacle.refresh() },
    h('option', { value: '' }, 'Whichever worker the planner chooses'),
    [...states].map(([worker, state]) => h('option', { value: worker, selected: worker === pinnedTo }, state === 'active' ? worker : `${worker} (${state})`)));
  const obstacle = obstacleLine(() => (choice.value ? { containerId: id, workerId: choice.value } : null));

  async function submit() {
    if (choice.value === pinnedTo) return 'Nothing is changed.';
    const answer = await post('containers/pin', { containerId: id, workerId: choice.value });
    return ordered(choice.value ? `${id} is pinned.` : `${id} is not pinned.`, answer);
  }

  ask({ title: `Pin ${id}`, verb: 'Save', body: [field('Keep it on', choice), obstacle.element], submit, follow: obstacle.follow });
}
