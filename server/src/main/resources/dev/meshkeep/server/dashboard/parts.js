// The pieces that every view is made of.
import { query } from './api.js';
import { h } from './dom.js';
import { feed, hasRole, staleness } from './feed.js';
import { capital, count } from './format.js';
import { hueOf } from './theme.js';

const TONES = {
  active: 'good', spare: 'info', cordoned: 'info', draining: 'info', moving: 'info', restoring: 'info', silent: 'warn',
  dying: 'bad', dead: 'bad', recovering: 'bad', unowned: 'bad', parked: 'bad', refused: 'bad',
};
const NAMED = 4;
/** The sides of a trade lie on different partitions, and after a crash one may be stored this much later. */
const OTHER_SIDE_MS = 10_000;

export const route = (view, parameters = {}) => `#/${view}${query(parameters)}`;
export const badge = (text, tone = TONES[text] ?? 'plain') => h(`span.badge.${tone}`, text);
export const empty = (text) => h('p.empty', text);
export const problem = (error) => error && h('p.problem', capital(error.message));
export const containerLink = (id) => partLink(id, '');
export const partLink = (id, part) => h('a.id', { href: route('overview', { container: id }) }, part || id);
export const entityLink = (key) => h('a.id', { href: route('entities', { key }) }, key);

/** To an entity's history around a time, with the version of a trade or a message marked. */
export const pastLink = (key, at, mark) => h('a.id', { href: route('entities', { key, until: at + OTHER_SIDE_MS, mark }) }, key);

/** The present address with some parameters set, or removed by null. */
export function routeWith(changes) {
  const [view, text] = location.hash.slice('#/'.length).split(/\?(.*)/);
  const present = new URLSearchParams(text);
  return route(view || 'overview', { ...Object.fromEntries([...present.keys()].map((name) => [name, present.getAll(name)])), ...changes });
}

export function workerName(id) {
  return id ? h('span.worker', h('i.swatch', { '--hue': hueOf(id) }), h('bdi', id)) : h('span.quiet', 'nobody');
}

/** A record names an incarnation, which after a handover is not that of the worker that saved it. */
export function holderName(incarnation) {
  const worker = feed.state.workers.find((row) => row.incarnation === incarnation);
  return incarnation && !worker ? h('code', incarnation) : workerName(worker?.id);
}

/** The first few of a list, and how many more there are. */
export function some(items, show, most = NAMED) {
  return h('span.some', items.slice(0, most).map(show), items.length > most && h('span.quiet', `+${count(items.length - most)}`));
}

export function card(name, title, aside, ...body) {
  return h(`section.card.${name}`, { key: name, 'aria-label': title }, h('header', h('h2', title), aside), body);
}

/** Pairs of a label and a value. A pair that is false is left out. */
export function facts(...pairs) {
  return h('dl.facts', pairs.filter(Boolean).map(([label, ...value]) => h('div', h('dt', label), h('dd', value))));
}

/** A table whose rows become stacked cards on a narrow screen. A column is [heading, cell of a row, class]. */
export function table(columns, rows, keyOf = null) {
  const cell = (tag, kind) => (kind ? `${tag}.${kind}` : tag);
  return h('table',
    h('thead', h('tr', columns.map(([heading, , kind]) => h(cell('th', kind), { scope: 'col' }, heading)))),
    h('tbody', rows.map((row) => h('tr', { key: keyOf?.(row) },
      columns.map(([heading, show, kind]) => h(cell('td', kind), { 'data-label': heading }, h('div', show(row))))))));
}

/** The names of the actions whose answer has yet to come. */
const underWay = new Set();

/**
 * A button that changes the mesh: only with the role, and only on live data. It takes a double click as one, and no
 * other until a promise that `act` returns has ended.
 */
export function action(label, act, { danger = false, name = null, role = 'admin' } = {}) {
  const barred = hasRole(role) ? staleness() && 'The connection is lost' : `This needs a token with the ${role} role`;
  async function onclick({ detail: clicks }) {
    if (clicks > 1 || underWay.has(name)) return;
    if (name) underWay.add(name);
    try {
      await act();
    } finally {
      underWay.delete(name);
    }
  }
  return h(danger ? 'button.danger' : 'button', { type: 'button', onclick, disabled: !!barred, title: barred || null, 'aria-label': name }, label);
}

/** Asks Pages for their next, if there is one. */
export function moreButton(pages, label) {
  if (pages.searching) return empty('Searching…');
  return !!pages.value?.after && h('button.more', { type: 'button', onclick: () => pages.more() }, label);
}

/** Values from 0 to `top`, on an axis of `slots` whose last `gap` are empty. */
export function sparkline(values, { top, slots, gap = 0, hue = null, label }) {
  const left = (i) => (100 * (i + slots - gap - values.length)) / (slots - 1);
  const points = values.map((value, i) => `${left(i).toFixed(1)},${(29 - (28 * value) / (top || 1)).toFixed(1)}`).join('L');
  return h('svg.sparkline', { viewBox: '0 0 100 30', preserveAspectRatio: 'none', role: 'img', 'aria-label': label, '--hue': hue },
    h('line', { x1: 0, x2: 100, y1: 29.5, y2: 29.5 }),
    values.length > 1 && [h('path.area', { d: `M${left(0)},30L${points}V30Z` }), h('path.trace', { d: `M${points}` })]);
}

export function field(label, input, help = '') {
  return h('label.field', h('span', label), input, help && h('small', help));
}

/** Its name starts as no field of a game's does. */
export const reasonField = () => field('Reason', h('input', { name: '#reason', autocomplete: 'off', maxlength: 200 }), 'It shows in the history.');

/** A titled list of at most `most` rows, which are the first of `total`, or false if there are none. */
export function section(title, rows, most, show, total = rows.length) {
  const shown = Math.min(most, rows.length);
  return rows.length > 0 && h('div.section', { key: title },
    h('h3', title, h('span.quiet', total > shown ? ` ${count(shown)} of ${count(total)}` : ` ${count(total)}`)),
    h('ul.rows', rows.slice(0, most).map(show)));
}
