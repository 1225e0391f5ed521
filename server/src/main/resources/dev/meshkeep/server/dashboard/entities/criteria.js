// The search form. What it asks for is in the address, under the names that /api/store/query takes.
import { h, patch } from '../dom.js';
import { feed } from '../feed.js';
import { scopeName } from '../format.js';
import { pathsOf } from '../forms/shapes.js';
import { field, route } from '../parts.js';

const TEXTS = ['search', 'type', 'container', 'carrier', 'sort'];
const OPERATORS = { '=': 'is', '!=': 'is not', '>=': '≥', '<=': '≤', '>': '>', '<': '<', '~': 'contains', '^=': 'starts with' };
const OWN_FIELDS = ['.key', '.name', '.owned', '.version'];
const OWN_ORDERS = [['', 'Key'], ['.name', 'Name'], ['-.savedAt', 'Last saved']];
const MAX_SCOPES = 100;

/** An empty scope is the public world, so only a missing one means any. */
export function criteriaOf(parameters) {
  const given = TEXTS.map((name) => [name, parameters.get(name)]).filter(([, text]) => text);
  return { ...Object.fromEntries(given), scope: parameters.get('scope'), where: parameters.getAll('where') };
}

/** What a query can ask of a type: {path, field, steps, several}. */
export function queryPaths(type) {
  return Object.entries(type?.fields ?? {}).flatMap(([name, shape]) =>
    pathsOf(shape).map((way) => ({ ...way, field: name, path: [name, ...way.steps].join('.') })));
}

/** `typeOf` gives a declared type by name, and `onSubmit` gets the new criteria. */
export function searchForm(typeOf, onSubmit) {
  const input = (name, more) => h('input', { name, autocomplete: 'off', autocapitalize: 'none', spellcheck: 'false', ...more });
  const option = ([value, label = '']) => h('option', { key: `is ${value}`, value }, label);
  const [types, scopes, chips] = [h('datalist', { id: 'types' }), h('datalist', { id: 'scopes' }), h('div.chips')];
  const element = h('form.search', { role: 'search', onsubmit },
    h('div.words', input('search', { type: 'search', placeholder: 'Any part of a key or a name', 'aria-label': 'Key or name' }), h('button.primary', 'Search')),
    field('Type', input('type', { list: 'types', placeholder: 'Any', oninput: offerFields })),
    field('Sort by', h('select', { name: 'sort', onchange: () => element.requestSubmit() })),
    field('Scope', input('scope', { list: 'scopes', placeholder: 'Any' })),
    field('Container', input('container', { placeholder: 'Any' })),
    h('fieldset.condition', h('legend', 'Where'),
      h('select', { name: 'field', 'aria-label': 'Field' }),
      h('select', { name: 'operator', 'aria-label': 'Comparison' }, Object.entries(OPERATORS).map(option)),
      input('value', { 'aria-label': 'Value' })),
    chips, types, scopes);
  const inputs = element.elements;
  const typed = (name) => inputs[name].value.trim();
  let shown = criteriaOf(new URLSearchParams());

  function offerFields() {
    const paths = queryPaths(typeOf(typed('type')));
    const orders = paths.filter(({ several }) => !several).flatMap(({ path }) => [[`-${path}`, `${path}, highest first`], [path, `${path}, lowest first`]]);
    const all = [...OWN_ORDERS, ...orders];
    if (shown.sort && typed('type') === (shown.type ?? '') && !all.some(([sort]) => sort === shown.sort)) all.push([shown.sort, shown.sort]);
    patch(inputs.sort, all.map(option));
    patch(inputs.field, [...paths.map(({ path }) => [path, path]), ...OWN_FIELDS.map((path) => [path, path.slice(1)])].map(option));
  }

  function onsubmit(event) {
    event.preventDefault();
    // The conditions on one type's fields mean nothing to another.
    const where = shown.where.filter((condition) => condition.startsWith('.') || typed('type') === (shown.type ?? ''));
    if (typed('value')) where.push(inputs.field.value + inputs.operator.value + typed('value').replace(/^[+-]?\d{1,3}(,\d{3})+$/, (digits) => digits.replaceAll(',', '')));
    inputs.value.value = '';
    const scope = typed('scope').toLowerCase() === scopeName('').toLowerCase() ? '' : typed('scope') || null;
    onSubmit({ ...Object.fromEntries(TEXTS.map((name) => [name, (inputs[name] ? typed(name) : shown[name]) || null])), scope, where });
  }

  function show(criteria) {
    shown = criteria;
    for (const name of ['search', 'type', 'container']) inputs[name].value = criteria[name] ?? '';
    inputs.scope.value = criteria.scope === null ? '' : scopeName(criteria.scope);
    offerFields();
    inputs.sort.value = criteria.sort ?? '';
    const chip = (text, rest) => h('a.badge.info', { href: route('entities', { ...criteria, ...rest }), 'aria-label': `Remove the filter ${text}` }, `${text} ×`);
    patch(chips,
      criteria.carrier && chip(`aboard ${criteria.carrier}`, { carrier: null }),
      criteria.where.map((condition) => chip(condition, { where: criteria.where.filter((other) => other !== condition) })));
  }

  function offer(typeNames) {
    const scopeNames = new Set(['', ...feed.state.scopes.slice(0, MAX_SCOPES).map(({ scope }) => scope)]);
    patch(types, typeNames.map((name) => option([name])));
    patch(scopes, [...scopeNames].map((scope) => option([scopeName(scope)])));
    offerFields();
  }

  return { element, show, offer };
}
