// Values and their differences, as they are shown.
import { h } from '../dom.js';
import { count } from '../format.js';

const MAX_SHOWN = 2_000;

export const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** Quotes tell the text "7" from the number, and show spaces at either end. */
export function value(json) {
  if (json === undefined || json === null) return h('span.quiet', 'none');
  const text = JSON.stringify(json, null, 1).replace(/([[{])\n */g, '$1').replace(/\n *([\]}])/g, '$1').replace(/\n */g, ' ');
  return h('code.value', text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}… (${count(text.length)} characters)` : text);
}

/** Of two lists, only the elements that one has and the other lacks, unless they differ in order alone. */
function narrowed(before, after) {
  const without = (list, other) => {
    const spare = Map.groupBy(other, (element) => JSON.stringify(element));
    return list.filter((element) => spare.get(JSON.stringify(element))?.pop() === undefined);
  };
  const [gone, come] = [without(before, after), without(after, before)];
  return gone.length + come.length > 0 && [
    gone.map((element) => h('div', h('del', '− ', value(element)))),
    come.map((element) => h('div', h('ins', '+ ', value(element)))),
  ];
}

function change(before, after) {
  const isList = (one) => Array.isArray(one) && one.every((element) => typeof element !== 'number');
  return (isList(before) && isList(after) && narrowed(before, after))
    || (after == null ? h('del', value(before)) : [before != null && [h('del', value(before)), ' → '], h('ins', value(after))]);
}

export function differences(all) {
  return h('dl.differences', all.map(({ field, before, after }) => h('div', h('dt', field.replace(/^\./, '')), h('dd', change(before, after)))));
}
