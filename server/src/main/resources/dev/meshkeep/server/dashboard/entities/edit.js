// Changing one entity. The form follows the entity as it plays on, and overwrites nothing that the operator has not seen.
import { get, post } from '../api.js';
import { ask } from '../dialogs.js';
import { h, patch } from '../dom.js';
import { clock } from '../format.js';
import { control } from '../forms/controls.js';
import { Amount } from '../forms/numbers.js';
import { plainShape } from '../forms/shapes.js';
import { reasonField } from '../parts.js';
import { isSame, value } from './values.js';

const OWN = [['name', 'Name', 'string'], ['containerId', 'Container', 'string'], ['position', 'Position', 'vec3']];

/** One field of the form. The record's own have a dot before their name, as in the service's answers. */
class FieldEditor {
  #slot = h('div');
  #note = h('div.note');
  #control;
  #shown;
  #make;
  /** The value that saving replaces. */
  seen;

  constructor(name, label, shape, first) {
    this.name = name;
    this.#make = (now) => control(shape, now, name, { label, adds: true });
    this.element = h('div.editor', this.#slot, this.#note);
    this.#show(first);
  }

  /** The new value or an Amount, or undefined if it is unchanged. */
  read() {
    const typed = this.#control.read();
    return isSame(typed, this.#shown) ? undefined : typed;
  }

  follow(now) {
    if (now === undefined || isSame(now, this.seen)) return;
    if (this.#isInUse()) patch(this.#note, h('p.warn', 'It is now ', value(now)));
    else this.#show(now);
  }

  /** The operator is told of the other change, so the next save may replace it. */
  conflict(now, byWhom) {
    patch(this.#note,
      h('p.warn', 'It went from ', value(this.seen), ' to ', value(now), byWhom),
      h('button', { type: 'button', 'aria-label': `Take the new value of ${this.name}`, onclick: () => this.#show(now) }, 'Take the new value'));
    this.seen = now;
  }

  #isInUse() {
    try {
      return this.read() !== undefined || this.#slot.contains(document.activeElement);
    } catch {
      return true;
    }
  }

  #show(now) {
    this.#control = this.#make(now);
    this.#shown = this.seen = now;
    this.#slot.replaceChildren(this.#control.element);
    patch(this.#note);
  }
}

function valuesOf({ record, fields }) {
  return new Map([...fields.map((one) => [one.name, one.value]), ...OWN.map(([name]) => [`.${name}`, record[name]])]);
}

function editorsOf(entity) {
  const first = valuesOf(entity);
  const declared = entity.fields.filter(({ name }) => Object.hasOwn(entity.shapes, name) && entity.shapes[name].kind !== 'opaque');
  return [
    ...declared.map(({ name }) => new FieldEditor(name, name, entity.shapes[name], first.get(name))),
    ...OWN.map(([name, label, kind]) => new FieldEditor(`.${name}`, label, plainShape(kind), first.get(`.${name}`))),
  ];
}

function editOf(editors) {
  const edit = { fields: {}, add: {}, record: {}, seen: { fields: {}, record: {} } };
  const changed = editors.map((editor) => [editor, editor.read()]).filter(([, typed]) => typed !== undefined);
  if (!changed.length) throw new Error('Nothing is changed.');
  for (const [{ name, seen }, typed] of changed) {
    const [part, field] = name.startsWith('.') ? ['record', name.slice(1)] : ['fields', name];
    if (typed instanceof Amount) edit.add[field] = typed.value;
    else [edit[part][field], edit.seen[part][field]] = [typed, seen];
  }
  return edit;
}

/** A worker's change may not be saved yet, and then the history lacks it. */
async function whoChanged(key, field, now) {
  const [last] = await get('tools/history', { key, field, limit: 1 }).then(({ versions }) => versions, () => []);
  if (!isSame(last?.differences.find((one) => one.field === field).after, now)) return ', in play.';
  return `, saved by ${last.savedBy || 'a tool'} at ${clock(last.at)}${last.reason && ` (${last.reason})`}.`;
}

/** A box that shows once the service has asked for it. */
function consent(name, words) {
  return h('label.check', { hidden: true }, h('input', { type: 'checkbox', name }), words);
}

/** `live` is the Read of the entity. */
export function askEdit(live, onDone) {
  const { key } = live.value.record;
  const editors = editorsOf(live.value);
  const force = consent('#force', 'Take it from its worker. A player is logged out.');
  const asStored = consent('#as-stored', 'Change the values as they are shown. The upgrade then runs on the result.');

  async function explain({ message, body: { present } }) {
    const outdated = editors.filter(({ name }) => Object.hasOwn(present ?? {}, name));
    await Promise.all(outdated.map(async (editor) => editor.conflict(present[editor.name], await whoChanged(key, editor.name, present[editor.name]))));
    outdated[0]?.element.scrollIntoView({ block: 'nearest' });
    if (outdated.length) return `Nothing was saved, since ${outdated.map(({ name }) => name.replace(/^\./, '')).join(' and ')} changed meanwhile. Take the new value, or save again to replace it.`;
    const [why, remedy] = message.split(/; (force the change|name its version)/);
    if (remedy) (remedy.startsWith('force') ? force : asStored).hidden = false;
    return remedy ? `${why}. Tick the box above to go on.` : message;
  }

  ask({
    title: `Edit ${key}`,
    verb: 'Save',
    wide: true,
    body: [
      h('div.editors', { tabindex: -1, autofocus: true }, editors.map(({ element }) => element)),
      h('p.foot', 'Fields that you leave alone follow the game. To add to a number, whatever it is by then, type +500 or -=500.'),
      reasonField(),
      force,
      asStored,
    ],
    follow() {
      const now = live.value && valuesOf(live.value);
      editors.forEach((editor) => editor.follow(now?.get(editor.name)));
    },
    async submit(form) {
      try {
        const terms = { key, reason: form.get('#reason'), force: form.has('#force'), version: form.has('#as-stored') ? live.value?.record.version : undefined };
        const { version } = await post('tools/edit', { ...terms, ...editOf(editors) });
        onDone();
        return `Saved as version ${version}.`;
      } catch (error) {
        if (error.status !== 409) throw error;
        await live.refresh();
        throw new Error(await explain(error), { cause: error });
      }
    },
  });
}
