// Deleting one entity, as the operator has seen it.
import { post } from '../api.js';
import { ask } from '../dialogs.js';
import { h, patch } from '../dom.js';
import { clock, plural } from '../format.js';
import { holderName, reasonField } from '../parts.js';

/** `live` is the Read of the entity. */
export function askDelete(live, onDone) {
  const { key } = live.value.record;
  const consequences = h('div.stack');
  let seen;

  function describe({ record, cargoCount }) {
    seen = record;
    patch(consequences,
      record.holder && h('p', 'It is in play on ', holderName(record.holder), ', and is taken from there.', record.owned && ' Its player is logged out.'),
      cargoCount > 0 && h('p', `Its cargo, ${plural(cargoCount, 'entity', 'entities')}, is set down where it stands.`),
      h('p', 'The delete can be undone while its history is kept.'));
  }

  async function submit(form) {
    try {
      // A live entity's version moves with every save.
      await post('tools/delete', { key, reason: form.get('#reason'), ...(seen.holder ? { force: true } : { version: seen.version }) });
    } catch (error) {
      if (error.status !== 409) throw error;
      await live.refresh();
      const now = live.value?.record;
      if (!now || (now.version === seen.version && now.holder === seen.holder)) throw error;
      describe(live.value);
      const what = now.holder ? 'has come into play' : `was saved by ${now.savedBy || 'a tool'} at ${clock(now.savedAt)}`;
      throw new Error(`Nothing was deleted, since it ${what}. Delete again to go on.`, { cause: error });
    }
    onDone();
    return `${key} is deleted.`;
  }

  describe(live.value);
  ask({ title: `Delete ${key}?`, verb: 'Delete', danger: true, body: [consequences, reasonField()], submit });
}
