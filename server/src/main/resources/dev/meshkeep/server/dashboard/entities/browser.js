// The entity browser: a search on the left, one entity on the right. Both are in the address, so it can be shared.
import { get } from '../api.js';
import { h, patch } from '../dom.js';
import { feed } from '../feed.js';
import { capital, clock, plural } from '../format.js';
import { action, badge, card, empty, field, route } from '../parts.js';
import { askRollback } from './rollback.js';
import { entityCards } from './detail.js';

const CRITERIA = { prefix: 'Key starts with', container: 'Container', scope: 'Scope', type: 'Type' };
const PAGE = 50;
const VERSIONS = 20;
const MAX_VERSIONS = 200;

export function entitiesView() {
  const form = h('form.search', { role: 'search', onsubmit },
    Object.entries(CRITERIA).map(([name, label]) => field(label, h('input', { name, autocomplete: 'off', autocapitalize: 'none', spellcheck: 'false' }))),
    h('button.primary', 'Search'));
  const [results, detail] = [h('div.results'), h('div.detail', { tabindex: -1 })];
  const element = h('div.entities', h('h1.unseen', 'Entities'), card('finder', 'Entities', null, form, results), detail);
  let criteria = null;
  /** Each is replaced by the next request, so a late answer changes nothing that is shown. */
  let found = { rows: [], after: '', loading: true };
  let opened = { key: null };

  function onsubmit(event) {
    event.preventDefault();
    const hash = route('entities', given(new FormData(form)));
    if (hash === location.hash) search();
    else location.hash = hash;
  }

  function open(parameters) {
    const wanted = given(parameters);
    const key = parameters.get('key');
    if (!key || JSON.stringify(wanted) !== JSON.stringify(criteria)) {
      criteria = wanted;
      for (const name in CRITERIA) form.elements[name].value = criteria[name] ?? '';
      search();
    }
    opened = { key };
    if (!key) return;
    load(VERSIONS);
    requestAnimationFrame(() => detail.focus());
  }

  async function search(rows = [], after = null) {
    const mine = (found = { rows, after: '', loading: true });
    try {
      const page = await get('tools/entities', { ...criteria, after, limit: PAGE });
      Object.assign(mine, { rows: [...rows, ...page.entities.map((entity) => entity.record)], after: page.after });
    } catch (error) {
      Object.assign(mine, { problem: error.message, after, again: isPassing(error) && (() => search(rows, after)) });
    }
    mine.loading = false;
    render();
  }

  function load(limit) {
    const mine = (opened = { ...opened, limit });
    const take = (name, answer) => answer
      .then((value) => (mine[name] = value), (error) => (mine[name] = { error }))
      .then(render);
    take('entity', get('tools/entity', { key: mine.key }));
    take('history', get('tools/history', { key: mine.key, limit }));
  }

  /** A read that failed during an outage would otherwise show its error for good. */
  function fetch() {
    if (found.again) found.again();
    if (opened.key && [opened.entity, opened.history].some((answer) => isPassing(answer?.error))) {
      opened = { key: opened.key, limit: opened.limit };
      load(opened.limit);
    }
  }

  function reload() {
    search();
    if (opened.key) load(opened.limit);
  }

  function render() {
    if (!feed.state) return;
    element.classList.toggle('open', !!opened.key);
    patch(results, resultList());
    patch(detail, opened.key
      ? [h('a.back', { href: route('entities', criteria) }, '← Results'), entityCards(opened, { reload, more: opened.limit < MAX_VERSIONS && (() => load(MAX_VERSIONS)) })]
      : h('div.card.placeholder', empty('Choose an entity to see its fields, cargo and history.')));
  }

  function resultList() {
    const { rows, after, loading, problem } = found;
    const place = criteria.container ? { container: criteria.container } : criteria.scope && { scope: criteria.scope };
    const isListed = rows.some((record) => record.key === criteria.prefix);
    return [
      h('div.line.summary',
        h('span.quiet', { role: 'status' }, loading ? 'Searching…' : !problem && `${after ? 'The first ' : ''}${plural(rows.length, 'entity', 'entities')}`),
        place && action(`Roll back the ${Object.keys(place)[0]}`, () => askRollback(place, null, reload))),
      problem && h('p.problem', capital(problem)),
      h('ul.found', { key: 'found' }, rows.map((record) => h('li', { key: record.key },
        h('a', { href: route('entities', { ...criteria, key: record.key }), 'aria-current': record.key === opened.key && 'true' },
          h('span.id', record.key),
          badge(record.prefabName || 'untyped', 'plain'),
          h('small', [record.name, record.carrierKey ? `aboard ${record.carrierKey}` : record.containerId].filter(Boolean).join(' · ')),
          h('small.number', clock(record.savedAt)))))),
      after && h('button', { onclick: () => search(rows, after) }, 'Show more'),
      !loading && !problem && criteria.prefix && !isListed && h('p.foot', 'Was it deleted? ',
        h('a', { href: route('entities', { ...criteria, key: criteria.prefix }) }, `Look for the history of ${criteria.prefix}`)),
    ];
  }

  return { element, open, render, fetch };
}

const isPassing = (error) => error?.status === 0 || error?.status >= 500;

function given(source) {
  return Object.fromEntries(Object.keys(CRITERIA).map((name) => [name, source.get(name)?.trim()]).filter(([, value]) => value));
}
