// What binds containers to each other or to their worker.
import { h } from '../dom.js';
import { duration, percent, plural } from '../format.js';
import { badge, card, containerLink, section, some, workerName } from '../parts.js';

/** False while nothing is bound. */
export function cohesionCard({ holds, groups, portals, unsplittable }, most) {
  const oversize = new Set(unsplittable.map((row) => row.group));
  const isOversize = (group) => oversize.has(String(group.group));
  const flaggedFirst = groups.toSorted((a, b) => (b.split || isOversize(b)) - (a.split || isOversize(a)));
  const sections = [
    section('Holds', holds, most, (hold) => h('li', { key: hold.container },
      h('div.line', containerLink(hold.container), workerName(hold.worker), h('span.quiet', hold.reason), h('span.number', `${duration(hold.seconds)} left`)))),
    section('Groups', flaggedFirst, most, (group) => h('li', { key: group.group },
      h('div.line', h('span', `#${group.group}`), where(group), isOversize(group) && badge('oversize', 'warn'), h('span.number', plural(group.members, 'member'))))),
    section('Too big for a worker', unsplittable, most, (row) => h('li',
      h('div.line', some(row.containers, containerLink), badge('oversize', 'warn'), h('span.number', `${percent(row.utilization)} of ${percent(row.limit)}`)),
      h('p.reason', row.reason))),
    section('Portal links', portals, most, (portal) => h('li', { key: portal.name },
      h('div.line', h('span', portal.name), where(portal), portal.state && badge(portal.state, 'plain')),
      portal.waitingFor && h('p.reason', `Waiting for ${portal.waitingFor}`))),
  ];
  return sections.some(Boolean) && card('cohesion', 'Cohesion', null, sections);
}

function where({ containers, workers, split }) {
  return [some(containers, containerLink), some(workers, workerName), split && badge('split', 'bad')];
}
