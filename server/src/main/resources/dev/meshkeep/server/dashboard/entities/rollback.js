// A rollback, which is applied only after its dry run has been shown.
import { post } from '../api.js';
import { ask } from '../dialogs.js';
import { h, patch } from '../dom.js';
import { now } from '../feed.js';
import { count, localIso, plural } from '../format.js';
import { badge, empty, field, section } from '../parts.js';

const SHOWN = 100;
const SUGGESTED_MS = 5 * 60_000;
const TONES = { restore: 'info', recreate: 'good', delete: 'bad', set_down: 'warn' };
const PARTNERS = { refuse: 'Refuse the rollback', include: 'Roll them back too', ignore: 'Leave them, though items may be duplicated or lost' };
const words = (action) => action.replace('_', ' ');

/**
 * `target` is {key}, {container} or {scope}. With a time in Unix milliseconds, the dry run starts at once.
 * With `undoDelete` it goes to the moment before the entity's delete instead, unless the time is changed.
 */
export function askRollback(target, atMs, onDone, { undoDelete = false } = {}) {
  const input = h('input', { type: 'datetime-local', step: '0.001', required: true, value: localIso(atMs ?? Math.floor(now() / 1000) * 1000 - SUGGESTED_MS) });
  let suggested = input.value;
  const partners = h('select', { name: 'partners' }, Object.entries(PARTNERS).map(([value, label]) => h('option', { value }, label)));
  const report = h('div.dry-run', { role: 'status' });
  /** The time whose dry run is on show. */
  let tried = null;

  function show(at, ...content) {
    tried = at;
    patch(report, content);
    patch(button, at === null ? 'Dry run' : 'Roll back');
    button.classList.toggle('danger', at !== null);
  }

  async function submit() {
    if (tried !== null) {
      const outcome = await post('tools/rollback', { ...target, at: tried, partners: partners.value, confirm: true });
      onDone();
      return `Rolled back ${plural(changed(outcome), 'entity', 'entities')}.`;
    }
    const [typed, chosen] = [input.value, partners.value];
    // A local time names two moments in the night when the clocks go back, so a version's own time is kept as it came.
    const at = atMs !== null && typed === suggested ? atMs : new Date(typed).getTime();
    const when = undoDelete && typed === suggested ? { undoDelete } : { at };
    const plan = await post('tools/rollback', { ...target, ...when, partners: chosen });
    if (input.value !== typed || partners.value !== chosen) return;
    if (when.undoDelete) {
      input.value = localIso(plan.at);
      suggested = input.value;
    }
    show(changed(plan) && !plan.objection ? plan.at : null, dryRun(plan));
  }

  const [[kind, name]] = Object.entries(target);
  const button = ask({ title: `Roll back ${kind === 'key' ? '' : `the ${kind} `}${name}`, verb: 'Dry run', body: [field('To how it was at, in your time zone', input), field('If it has traded since with entities outside', partners), report], submit });
  input.oninput = partners.onchange = () => show(null);
  if (atMs !== null) button.click();
}

function changed({ counts }) {
  return Object.keys(TONES).reduce((sum, action) => sum + (counts[action] ?? 0), 0);
}

function line(key, sign, detail) {
  return h('li', h('div.line', h('span.id', key), sign), detail && h('p.reason', detail));
}

function dryRun(plan) {
  const counts = Object.entries(plan.counts).filter(([, n]) => n > 0);
  return [
    h('div.line', h('h3', 'Dry run'), counts.map(([action, n]) => badge(`${count(n)} ${words(action)}`, TONES[action] ?? 'plain'))),
    !changed(plan) && empty('Nothing would change.'),
    plan.objection && h('p.problem', 'It may duplicate or lose what was traded since. Choose above what becomes of the partners.'),
    plan.included.length > 0 && h('p.reason', `It includes ${plural(plan.included.length, 'trade partner', 'trade partners')}.`),
    section('Steps', plan.steps, SHOWN, (step) => line(step.message ? `a message to ${step.key}` : step.key, badge(words(step.action), TONES[step.action] ?? 'plain'), step.detail)),
    section('Traded with since, and not rolled back', plan.partners, SHOWN, (row) => line(row.key, badge('may duplicate or lose items', 'warn'), `${row.transaction}, with ${row.with}`)),
    !plan.partnersComplete && h('p.reason', 'The history is not complete since then, so it may have traded with others too.'),
  ];
}
