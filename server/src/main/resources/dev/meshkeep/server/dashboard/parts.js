// The pieces that every view is made of.
import { query } from './api.js';
import { h } from './dom.js';
import { isAdmin, staleness } from './feed.js';
import { count } from './format.js';
import { hueOf } from './theme.js';

const TONES = {
  active: 'good', spare: 'info', cordoned: 'info', draining: 'info', moving: 'info', restoring: 'info', silent: 'warn',
  dying: 'bad', dead: 'bad', recovering: 'bad', unowned: 'bad', parked: 'bad', refused: 'bad',
};
const NAMED = 4;

export const route = (view, parameters = {}) => `#/${view}${query(parameters)}`;
export const badge = (text, tone = TONES[text] ?? 'plain') => h(`span.badge.${tone}`, text);
export const empty = (text) => h('p.empty', text);
export const containerLink = (id) => h('a.id', { href: route('overview', { container: id }) }, id);
export const entityLink = (key) => h('a.id', { href: route('entities', { key }) }, key);

export function workerName(id) {
  return id ? h('span.worker', h('i.swatch', { '--hue': hueOf(id) }), h('bdi', id)) : h('span.quiet', 'nobody');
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
export function table(columns, rows, keyOf = () => null) {
  const cell = (tag, kind) => (kind ? `${tag}.${kind}` : tag);
  return h('table',
    h('thead', h('tr', columns.map(([heading, , kind]) => h(cell('th', kind), { scope: 'col' }, heading)))),
    h('tbody', rows.map((row) => h('tr', { key: keyOf(row) },
      columns.map(([heading, show, kind]) => h(cell('td', kind), { 'data-label': heading }, h('div', show(row))))))));
}

/** A button that changes the mesh: only for an admin, and only on live data. */
export function action(label, onclick, { danger = false, name = null } = {}) {
  const barred = isAdmin() ? staleness() && 'The connection is lost' : 'This needs an admin token';
  return h(danger ? 'button.danger' : 'button', { type: 'button', onclick, disabled: !!barred, title: barred || null, 'aria-label': name }, label);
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

/** A titled list of at most `most` rows, or false if there are none. */
export function section(title, rows, most, show) {
  return rows.length > 0 && h('div.section', { key: title },
    h('h3', title, h('span.quiet', rows.length > most ? ` ${count(most)} of ${count(rows.length)}` : ` ${count(rows.length)}`)),
    h('ul.rows', rows.slice(0, most).map(show)));
}
