// What the planner did and why, what it cannot do, and what the autoscaler asks for.
import { h, patch } from '../dom.js';
import { feed } from '../feed.js';
import { capital, clock, count, percent, plural } from '../format.js';
import { badge, card, containerLink, empty, route, section, some, workerName } from '../parts.js';
import { cohesionCard } from './cohesion.js';

const IN_FULL = 200;
const SIGNS = {
  steady: ['Steady', 'good'], busy: ['Busy', 'warn'], blocked: ['Blocked', 'warn'], limit: ['At its limit', 'bad'], unknown: ['Unknown', 'plain'],
};

export function planView() {
  const element = h('div.plan-view');
  const render = () => patch(element, h('h1.unseen', 'Plan'), planCard(feed.state, IN_FULL), cohesionCard(feed.state.cohesion, IN_FULL));
  return { element, render };
}

export function planCard({ assignment, scale }, most) {
  return card('plan', 'Assignment plan', most < IN_FULL && h('a', { href: route('plan') }, 'In full'),
    verdict(scale),
    section('Saturated', assignment.saturated, most, (row) => h('li', { key: row.container },
      h('div.line', some(row.containers.length ? row.containers : [row.container], containerLink), workerName(row.worker), badge(row.cause, 'warn'), h('span.number', percent(row.utilization))),
      h('p.reason', row.reason))),
    section('Moves', assignment.moves, most, (move) => h('li', { key: `${move.at} ${move.container}` },
      h('div.line', containerLink(move.container), workerName(move.from), h('span.quiet', '→'), workerName(move.to), h('time.number', clock(move.at))),
      h('p.reason', move.reason))) || empty('Nothing has moved in the last ten minutes.'),
    assignment.waiting > 0 && h('p.foot', `${plural(assignment.waiting, 'more move waits', 'more moves wait')} for those in flight.`));
}

function verdict(scale) {
  const [text, tone] = SIGNS[scale.status] ?? [`${capital(scale.action)} to ${count(scale.desiredWorkers)}`, 'info'];
  return h('div.verdict',
    h('div.line', h('h3', 'Autoscaler'), badge(text, tone),
      scale.blockedBy && ['by', containerLink(scale.blockedBy), badge(scale.blockedCause)],
      scale.retire && ['retiring', workerName(scale.retire)]),
    h('p.reason', scale.status === 'unknown' ? 'No worker is heard, so nothing is measured.' : capital(scale.reason)));
}
