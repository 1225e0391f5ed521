// A control for a value of any shape. Each is {element, read()}, and reads as exactly its first value until it is changed.
import { h } from '../dom.js';
import { count } from '../format.js';
import { field } from '../parts.js';
import { Amount, parseNumber, sum } from './numbers.js';
import { axesOf, isNumber, pairOf, plainShape, WHOLE, zeroOf } from './shapes.js';

const ROWS_AT_ONCE = 100;
const PLAIN_TEXT = { autocomplete: 'off', autocapitalize: 'none', spellcheck: 'false' };

/**
 * `path` names the input, and the value in errors. With `adds`, a number that is typed as "+5" reads as an Amount;
 * otherwise as the sum.
 */
export function control(shape, value, path, { label = path, adds = false } = {}) {
  if (isNumber(shape)) return number(WHOLE.has(shape.kind), value, path, label, adds);
  if (axesOf(shape)) return vector(axesOf(shape), value, path, label);
  switch (shape.kind) {
    case 'boolean': return flag(value, path, label);
    case 'nullable': return nullable(shape.parts[0], value, path, label);
    case 'list': return list(shape.parts[0], value, path, label);
    case 'map': return list(pairOf(shape), value, path, label);
    case 'record': return record(shape, value, path, label);
    default: return shape.names.length ? choice(shape.names, value, path, label) : text(value, path, label);
  }
}

function leaf(input, label, value, parse = (typed) => typed) {
  const untouched = input.value;
  return { element: field(label, input), read: () => (input.value === untouched ? value : parse(input.value)) };
}

function text(value, name, label) {
  return leaf(/[\r\n]/.test(value ?? '') ? h('textarea', { name }, value) : h('input', { name, value, ...PLAIN_TEXT }), label, value);
}

function choice(names, value, name, label) {
  const all = names.includes(value) ? names : [value, ...names];
  return leaf(h('select', { name }, all.map((one) => h('option', { value: one ?? '', selected: one === value }, one))), label, value);
}

function number(isWhole, value, name, label, adds) {
  const input = h('input.figure', { name, value: JSON.stringify(value), ...PLAIN_TEXT });
  const { element, read } = leaf(input, label, value, (typed) => {
    const parsed = parseNumber(typed, isWhole);
    if (parsed === undefined) throw new Error(`The field ${name} takes a ${isWhole ? 'whole ' : ''}number, such as 1,500, or an amount to add, such as +500 or -=500.`);
    return parsed instanceof Amount && !adds ? sum(value, parsed.value, isWhole) : parsed;
  });
  // "-500" sets and "+500" adds, which nobody should have to guess.
  const meaning = element.appendChild(h('small', { 'aria-live': 'polite' }));
  input.oninput = () => {
    const parsed = /^\s*[+-]/.test(input.value) ? parseNumber(input.value, isWhole) : undefined;
    meaning.textContent = parsed instanceof Amount ? `Adds ${JSON.stringify(parsed.value)}` : parsed === undefined ? '' : `Sets it to ${JSON.stringify(parsed)}`;
  };
  return { element, read };
}

function flag(value, name, label) {
  const input = h('input', { type: 'checkbox', name, checked: value });
  return { element: h('label.check', input, label), read: () => input.checked };
}

const group = (kind, label, ...content) => h(`fieldset.${kind}`, h('legend', label), content);

function vector(axes, value, path, label) {
  const parts = axes.map((axis, i) => control(plainShape('float'), value[i], `${path}.${axis}`, { label: axis }));
  return { element: group('parts', label, parts.map((part) => part.element)), read: () => parts.map((part) => part.read()) };
}

function record({ names, parts }, value, path, label) {
  const controls = names.map((name, i) => control(parts[i], value[name], `${path}.${name}`, { label: name }));
  return {
    element: group('parts', label, controls.map((part) => part.element)),
    read: () => Object.fromEntries(names.map((name, i) => [name, controls[i].read()])),
  };
}

function nullable(shape, value, path, label) {
  const inner = control(shape, value ?? zeroOf(shape), path, { label: 'value' });
  const none = flag(value === null, `${path}.none`, 'None');
  none.element.onchange = () => (inner.element.hidden = none.read());
  inner.element.hidden = value === null;
  return { element: group('parts', label, none.element, inner.element), read: () => (none.read() ? null : inner.read()) };
}

function list(shape, value, path, label) {
  const rows = h('ol');
  const unshown = [...value];
  const shown = [];
  let made = 0;
  const more = h('button', { type: 'button', onclick: showMore });
  const add = h('button', { type: 'button', 'aria-label': `Add to ${path}`, onclick: append }, 'Add');

  function show(element) {
    const name = `${path}.${made++}`;
    const item = control(shape, element, name, { label: h('span.unseen', name) });
    const row = h('li', item.element, h('button.bare', { type: 'button', 'aria-label': `Remove ${name}`, onclick: remove }, 'Remove'));
    function remove() {
      shown.splice(shown.indexOf(item), 1);
      row.remove();
      (add.hidden ? more : add).focus();
    }
    shown.push(item);
    return rows.appendChild(row);
  }

  function showMore() {
    unshown.splice(0, ROWS_AT_ONCE).forEach(show);
    more.textContent = `Show more of the other ${count(unshown.length)}`;
    more.hidden = !unshown.length;
    add.hidden = !more.hidden;
  }

  function append() {
    show(zeroOf(shape)).querySelector('input, select, button').focus();
  }

  showMore();
  return { element: group('list', label, rows, more, add), read: () => [...shown.map((item) => item.read()), ...unshown] };
}
