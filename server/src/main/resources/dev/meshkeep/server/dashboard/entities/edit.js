// Changing and deleting one entity. Neither overwrites what the operator has not seen.
import { parseJson, post } from '../api.js';
import { ask } from '../dialogs.js';
import { h } from '../dom.js';
import { plural } from '../format.js';
import { field } from '../parts.js';

const OWN = { name: 'Name', containerId: 'Container', position: 'Position' };

const ADDS = /^\s*([+-])=\s*(\d+(?:\.\d+)?)\s*$/;

/** An amount to add to a number. */
class Amount {
  constructor(value) {
    this.value = value;
  }
}

/** An input for a value: text as it is, anything else as JSON. `read` gives undefined unless it was changed. */
function editor(name, label, original, isText) {
  const text = isText ? original ?? '' : JSON.stringify(original);
  const input = /[\r\n]/.test(text) ? h('textarea', { name }, text) : h('input', { name, value: text, autocomplete: 'off', spellcheck: 'false' });
  const untouched = input.value;
  function read() {
    if (input.value === untouched) return undefined;
    const [, sign, amount] = (!isText && ADDS.exec(input.value)) || [];
    try {
      if (amount) return new Amount(parseJson(sign === '-' ? `-${amount}` : amount));
      return isText ? input.value : parseJson(input.value);
    } catch {
      throw new Error(`The value of ${name} must be JSON, like ${untouched.slice(0, 60)}`);
    }
  }
  return { name, original, element: field(label, input), read };
}

function changes(editors) {
  return Object.fromEntries(editors.map(({ name, read }) => [name, read()]).filter(([, value]) => value !== undefined));
}

/** What the form showed of the fields that are set. The service compares it with their present values. */
function seenOf(editors, set) {
  return Object.fromEntries(editors.filter(({ name }) => name in set).map(({ name, original }) => [name, original]));
}

/** The reason, and for an entity that is alive, leave to take it from its worker. */
function grounds(record, leave) {
  const reason = h('input', { autocomplete: 'off', maxlength: 200 });
  const force = h('input', { type: 'checkbox' });
  return {
    elements: [
      field('Reason', reason, 'It shows in the history.'),
      h('label.check', force, leave),
    ],
    read: () => ({ key: record.key, force: force.checked, reason: reason.value }),
  };
}

export function askEdit({ record, fields }, onDone) {
  const ofState = fields.filter((one) => one.declared && !one.type.includes('opaque') && !one.name.startsWith('#'))
    .map(({ name, type, value }) => editor(name, [name, h('span.quiet', ` ${type}`)], value, typeof value === 'string' || type === 'string'));
  const ofRecord = Object.entries(OWN).map(([name, label]) => editor(name, label, record[name], name !== 'position'));
  const why = grounds(record, 'If its worker cannot make the change in play, take it from the worker');
  ask({
    title: `Edit ${record.key}`,
    verb: 'Save',
    body: [h('div.pairs', [...ofState, ...ofRecord].map(({ element }) => element)), h('p.quiet', 'To add to a number, whatever it is by then, type +=500.'), why.elements],
    async submit() {
      const typed = Object.entries(changes(ofState));
      const edit = {
        fields: Object.fromEntries(typed.filter(([, value]) => !(value instanceof Amount))),
        add: Object.fromEntries(typed.filter(([, value]) => value instanceof Amount).map(([name, { value }]) => [name, value])),
        record: changes(ofRecord),
      };
      if (!typed.length && !Object.keys(edit.record).length) throw new Error('Nothing is changed.');
      edit.seen = { fields: seenOf(ofState, edit.fields), record: seenOf(ofRecord, edit.record) };
      const { version } = await post('tools/edit', { ...why.read(), ...edit });
      onDone();
      return `Saved as version ${version}.`;
    },
  });
}

export function askDelete({ record, cargo }, onDone) {
  const why = grounds(record, record.holder ? 'Take it from the worker that simulates it' : 'Take it from a worker, should one have loaded it since');
  ask({
    title: `Delete ${record.key}?`,
    verb: 'Delete',
    danger: true,
    body: [
      h('p', cargo.length > 0 && `Its cargo, ${plural(cargo.length, 'entity', 'entities')}, is set down where it stands. `, 'A rollback can bring it back while its history is kept.'),
      why.elements,
    ],
    async submit() {
      const terms = why.read();
      // A live entity's version moves with every save.
      await post('tools/delete', { ...terms, version: terms.force && record.holder ? undefined : record.version });
      onDone();
      return `${record.key} is deleted.`;
    },
  });
}
