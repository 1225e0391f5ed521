// The entity browser: a search on the left, one entity on the right. Both are in the address, so it can be shared.
import { get } from '../api.js';
import { h, patch } from '../dom.js';
import { feed } from '../feed.js';
import { card, empty, route } from '../parts.js';
import { Read } from '../reads.js';
import { criteriaOf, searchForm } from './criteria.js';
import { EntityPane } from './detail.js';
import { Results } from './results.js';
import { isSame } from './values.js';

const TYPES_EVERY_MS = 30_000;

export function entitiesView() {
  const types = new Read(() => get('tools/types'), render, TYPES_EVERY_MS);
  const typeIn = (answer, name) => answer?.types.find((type) => type.name === name);
  const typeOf = (name) => typeIn(types.value, name);
  const form = searchForm(typeOf, search);
  const [list, detail, back] = [h('div.results'), h('div.detail', { tabindex: -1 }), h('a.back', '← Results')];
  const element = h('div.entities', h('h1.unseen', 'Entities'), card('finder', 'Entities', null, form.element, list), detail);
  let criteria = null;
  let results = null;
  let pane = null;

  function search(wanted) {
    const hash = route('entities', wanted);
    if (hash === location.hash) results.refresh();
    else location.hash = hash;
  }

  function open(parameters) {
    const wanted = criteriaOf(parameters);
    const key = parameters.get('key');
    if (!isSame(wanted, criteria)) {
      criteria = wanted;
      form.show(criteria);
      back.href = route('entities', criteria);
      results = new Results(criteria, async (name) => typeIn(types.value ?? await get('tools/types'), name), render);
    } else if (!key) {
      results.refresh();
    }
    if (!key) {
      pane = null;
      detail.replaceChildren(h('div.card.placeholder', empty('Choose an entity to see its fields, cargo, messages and history.')));
      return;
    }
    if (key !== pane?.key) {
      pane = new EntityPane(key, { typeOf, onChange: render, onWrite: reload });
      detail.replaceChildren(back, ...pane.elements);
      requestAnimationFrame(() => detail.focus());
    }
    pane.open(parameters);
  }

  function reload() {
    results.refresh();
    pane?.refresh();
  }

  function fetch() {
    [types, results, pane].forEach((part) => part?.tick());
  }

  function render() {
    if (!feed.state) return;
    element.classList.toggle('open', !!pane);
    form.offer(types.value?.types.map(({ name }) => name) ?? []);
    patch(list, results.render(pane?.key, reload));
    pane?.render();
  }

  return { element, open, render, fetch };
}
