// What binds containers to each other or to their worker.
import { post } from '../api.js';
import { attempt } from '../dialogs.js';
import { h } from '../dom.js';
import { duration, percent, plural } from '../format.js';
import { action, badge, card, containerLink, section, some, workerName } from '../parts.js';

/** False while nothing is bound. */
export function cohesionCard({ holds, groups, portals, unsplittable, hintGroups, pins }, most) {
  const isOversize = ({ containers }) => unsplittable.some((row) => row.containers.includes(containers[0]));
  const flaggedFirst = groups.toSorted((a, b) => (b.split || isOversize(b)) - (a.split || isOversize(a)));
  const sections = [
    section('Pins', pins.toSorted((a, b) => Number(!a.waitsFor) - Number(!b.waitsFor)), most, pin),
    section('Holds', holds, most, (hold) => h('li', { key: hold.container },
      h('div.line', containerLink(hold.container), workerName(hold.worker), h('span.quiet', hold.reason), h('span.number', `${duration(hold.seconds)} left`)))),
    section('Groups', flaggedFirst, most, (group) => h('li', { key: group.group },
      h('div.line', h('span', `#${group.group}`), where(group), isOversize(group) && badge('oversize', 'warn'), h('span.number', plural(group.members, 'member'))))),
    section('Groups by hint', hintGroups, most, (group) => h('li', { key: group.group },
      h('div.line', h('span', group.group), where(group), isOversize(group) && badge('oversize', 'warn')))),
    section('Too big for a worker', unsplittable, most, (row) => h('li',
      h('div.line', some(row.containers, containerLink), badge('oversize', 'warn'), h('span.number', `${percent(row.utilization)} of ${percent(row.limit)}`)),
      h('p.reason', row.reason))),
    section('Portal links', portals, most, (portal) => h('li', { key: portal.name },
      h('div.line', h('span', portal.name), where(portal), portal.state && badge(portal.state, 'plain')),
      portal.waitingFor && h('p.reason', `Waiting for ${portal.waitingFor}`))),
  ];
  return sections.some(Boolean) && card('cohesion', 'Cohesion', null, sections);
}

function pin({ container, worker, waitsFor }) {
  const lift = () => attempt(post('containers/pin', { containerId: container }), `${container} is not pinned.`);
  return h('li', { key: container },
    h('div.line', containerLink(container), workerName(worker), waitsFor && badge('waiting', 'warn'), action('Lift', lift, { name: `Lift the pin of ${container}` })),
    waitsFor && h('p.reason', `It waits for ${waitsFor}.`));
}

function where({ containers, workers, split }) {
  return [some(containers, containerLink), some(workers, workerName), split && badge('split', 'bad')];
}
