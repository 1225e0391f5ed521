// Changing and deleting one entity. Neither overwrites a newer save unasked.
import { parseJson, post } from '../api.js';
import { ask } from '../dialogs.js';
import { h } from '../dom.js';
import { plural } from '../format.js';
import { field } from '../parts.js';

const OWN = { name: 'Name', containerId: 'Container', position: 'Position' };

/** An input for a value: text as it is, anything else as JSON. `read` gives undefined unless it was changed. */
function editor(name, label, original, isText) {
  const text = isText ? original ?? '' : JSON.stringify(original);
  const input = /[\r\n]/.test(text) ? h('textarea', { name }, text) : h('input', { name, value: text, autocomplete: 'off', spellcheck: 'false' });
  const untouched = input.value;
  function read() {
    if (input.value === untouched) return undefined;
    try {
      return isText ? input.value : parseJson(input.value);
    } catch {
      throw new Error(`The value of ${name} must be JSON, like ${untouched.slice(0, 60)}`);
    }
  }
  return { name, element: field(label, input), read };
}

function changes(editors) {
  return Object.fromEntries(editors.map(({ name, read }) => [name, read()]).filter(([, value]) => value !== undefined));
}

/** The reason, and for an entity that is alive, leave to take it from its worker. */
function grounds(record) {
  const reason = h('input', { autocomplete: 'off', maxlength: 200 });
  const force = h('input', { type: 'checkbox' });
  return {
    elements: [
      field('Reason', reason, 'It shows in the history.'),
      h('label.check', force, record.holder ? 'Take it from the worker that simulates it' : 'Take it from a worker, should one have loaded it since'),
    ],
    // A live entity's version moves with every save, so a forced change is merged into its last one.
    read: () => ({ key: record.key, version: force.checked && record.holder ? undefined : record.version, force: force.checked, reason: reason.value }),
  };
}

export function askEdit({ record, fields }, onDone) {
  const ofState = fields.filter((one) => one.declared)
    .map(({ name, type, value }) => editor(name, [name, h('span.quiet', ` ${type}`)], value, typeof value === 'string' || type === 'string'));
  const ofRecord = Object.entries(OWN).map(([name, label]) => editor(name, label, record[name], name !== 'position'));
  const why = grounds(record);
  ask({
    title: `Edit ${record.key}`,
    verb: 'Save',
    body: [h('div.pairs', [...ofState, ...ofRecord].map(({ element }) => element)), why.elements],
    async submit() {
      const edit = { fields: changes(ofState), record: changes(ofRecord) };
      if (!Object.keys({ ...edit.fields, ...edit.record }).length) throw new Error('Nothing is changed.');
      const { version } = await post('tools/edit', { ...why.read(), ...edit });
      onDone();
      return `Saved as version ${version}.`;
    },
  });
}

export function askDelete({ record, cargo }, onDone) {
  const why = grounds(record);
  ask({
    title: `Delete ${record.key}?`,
    verb: 'Delete',
    danger: true,
    body: [
      h('p', cargo.length > 0 && `Its cargo, ${plural(cargo.length, 'entity', 'entities')}, is set down where it stands. `, 'A rollback can bring it back while its history is kept.'),
      why.elements,
    ],
    async submit() {
      await post('tools/delete', why.read());
      onDone();
      return `${record.key} is deleted.`;
    },
  });
}
