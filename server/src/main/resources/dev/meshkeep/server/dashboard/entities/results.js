// What a search has found.
import { get } from '../api.js';
import { h } from '../dom.js';
import { clock, count, plural } from '../format.js';
import { action, badge, moreButton, problem, route } from '../parts.js';
import { Pages, Read } from '../reads.js';
import { queryPaths } from './criteria.js';
import { askRollback } from './rollback.js';
import { value } from './values.js';

const PAGE = 50;
const AXES = 'xyzw';

export class Results {
  #criteria;
  #onChange;
  #pages;
  #total = null;
  /** The fields that the search names, whose values each row shows. */
  #columns = [];

  /** `typeOf` gives a promise of a declared type. */
  constructor(criteria, typeOf, onChange) {
    this.#criteria = criteria;
    this.#onChange = onChange;
    const named = [criteria.sort?.replace(/^-/, ''), ...criteria.where.map((condition) => condition.split(/[!<>=~^]/)[0])];
    this.#pages = new Pages(async (after) => {
      this.#columns = criteria.type ? queryPaths(await typeOf(criteria.type)).filter(({ path, several }) => !several && named.includes(path)) : [];
      return get('store/query', { ...criteria, select: ['.key', ...this.#columns.map(({ field }) => field)], after, limit: PAGE });
    }, 'rows', onChange);
  }

  refresh() {
    this.#total = null;
    this.#pages.refresh();
  }

  tick() {
    this.#pages.tick();
    if (this.#pages.value?.after) this.#total ??= new Read(() => get('tools/count', { ...this.#criteria, sort: null }), this.#onChange);
    this.#total?.tick();
  }

  render(openKey, onRolledBack) {
    const { search, container, scope } = this.#criteria;
    const { rows = [], after, unreadable, notUpgraded } = this.#pages.value ?? {};
    const place = container ? { container } : scope !== null && { scope };
    return [
      h('div.line.summary',
        h('span.quiet', { role: 'status' }, this.#summary()),
        place && action(`Roll back the ${container ? 'container' : 'scope'}`, () => askRollback(place, null, onRolledBack))),
      problem(this.#pages.error),
      unreadable > 0 && h('p.reason', `At least ${plural(unreadable, 'entity is', 'entities are')} left out, since their state cannot be read.`),
      notUpgraded > 0 && h('p.reason', `At least ${plural(notUpgraded, 'entity is', 'entities are')} not yet upgraded, and judged by the values as saved.`),
      h('ul.found', { key: 'found' }, rows.map((row) => this.#row(row, openKey))),
      moreButton(this.#pages, 'Show more'),
      this.#pages.value && !rows.length && !after && search && h('p.foot', 'Was it deleted? ',
        h('a', { href: route('entities', { ...this.#criteria, key: search }) }, `Look for the history of the key ${search}`)),
    ];
  }

  #summary() {
    if (!this.#pages.value) return !this.#pages.error && 'Searching…';
    const { rows, after } = this.#pages.value;
    const total = this.#total?.value;
    if (!after) return plural(rows.length, 'entity', 'entities');
    if (!total) return `The first ${count(rows.length)}`;
    return `${count(rows.length)} of ${total.exact ? '' : 'over '}${plural(Math.max(total.count, rows.length), 'entity', 'entities')}`;
  }

  #row(row, openKey) {
    const inside = (whole, step) => (step === '#size' ? whole && Object.keys(whole).length : whole?.[Array.isArray(whole) ? AXES.indexOf(step) : step]);
    return h('li', { key: row.key },
      h('a', { href: route('entities', { ...this.#criteria, key: row.key }), 'aria-current': row.key === openKey && 'true' },
        h('span.id', row.key),
        badge(row.type || 'untyped', 'plain'),
        h('small', [row.name, row.carrier ? `aboard ${row.carrier}` : row.container].filter(Boolean).join(' · ')),
        h('small.number', clock(row.savedAt)),
        this.#columns.map(({ path, field, steps }) => h('small.column', `${path} `, value(steps.reduce(inside, row.fields[field]))))));
  }
}
