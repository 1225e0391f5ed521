// A rollback, which is applied only after its dry run has been shown.
import { post } from '../api.js';
import { ask } from '../dialogs.js';
import { h, patch } from '../dom.js';
import { now } from '../feed.js';
import { count, dateTime, localIso, plural } from '../format.js';
import { badge, empty, entityLink, field, section } from '../parts.js';
import { differences } from './values.js';

const SHOWN = 100;
const EFFECTS = { deletes: 'Deleted', recreates: 'Brought back', changes: 'Restored', moves: 'Only moved back' };
const SUGGESTED_MS = 5 * 60_000;
const TONES = { delete: 'bad', recreate: 'good', restore: 'info', set_down: 'warn', messages: 'info' };
const PARTNERS = { refuse: 'Refuse the rollback', include: 'Roll them back too', ignore: 'Leave them, though items may be duplicated or lost' };
const words = (action) => action.replace('_', ' ');

/**
 * `target` is {key}, {container} or {scope}. `to` is null, or a time in Unix milliseconds, or 'delete' for the moment
 * before the entity's delete. With either of those the dry run starts at once.
 */
export function askRollback(target, to, onDone) {
  const undoes = to === 'delete';
  const time = h('input', { type: 'datetime-local', name: 'at', step: '0.001', required: true, value: localIso(typeof to === 'number' ? to : Math.floor(now() / 1000) * 1000 - SUGGESTED_MS) });
  const suggested = time.value;
  const partners = h('select', { name: 'partners' }, Object.entries(PARTNERS).map(([value, label]) => h('option', { value }, label)));
  const report = h('div.dry-run', { role: 'status' });
  /** The dry run that is on show, if it can be carried out. */
  let tried = null;

  function show(plan) {
    tried = plan && changes(plan) > 0 && !plan.objection ? plan : null;
    patch(report, plan && dryRun(plan, !target.key));
    patch(button, !tried ? 'Dry run' : undoes ? 'Bring it back' : 'Roll back');
    button.classList.toggle('danger', !!tried && !undoes);
  }

  async function tryIt() {
    const [typed, chosen] = [time.value, partners.value];
    // A local time names two moments in the night when the clocks go back, so a version's own time is kept as it came.
    const when = undoes ? { undoDelete: true } : { at: to !== null && typed === suggested ? to : new Date(typed).getTime() };
    const plan = await post('tools/rollback', { ...target, ...when, partners: chosen });
    if (time.value === typed && partners.value === chosen) show(plan);
  }

  async function apply() {
    try {
      const outcome = await post('tools/rollback', { ...target, ...(undoes ? { undoDelete: true } : { at: tried.at }), partners: partners.value, confirm: true, dryRun: tried.dryRun });
      onDone();
      if (outcome.differedCount !== 0) ask({ title: 'Rolled back', body: surprises(outcome), wide: true });
      return undoes ? `${target.key} is back.` : `Rolled back ${plural(changes(outcome) - (outcome.counts.messages ?? 0), 'entity', 'entities')}.`;
    } catch (error) {
      if (error.status !== 409) throw error;
      await tryIt();
      throw tried ? error : new Error('Nothing was rolled back, since play has gone on. Here is a new dry run.');
    }
  }

  const button = ask({
    title: undoes ? `Undo the delete of ${target.key}` : `Roll back ${nameOf(target)}`,
    verb: 'Dry run',
    wide: true,
    body: [!undoes && field('To how it was at, in your time zone', time), field('If it has traded since with entities outside', partners), report],
    submit: () => (tried ? apply() : tryIt()),
  });
  time.oninput = partners.onchange = () => show(null);
  if (to !== null) button.click();
}

function nameOf({ key, container, scope }) {
  return key ?? (container ? `the container ${container}` : scope ? `the scope ${scope}` : 'the public world');
}

const changes = ({ stepCount, effects }) => stepCount - (effects.none ?? 0);

function step({ key, message, action, detail, differences: values }, show = (text) => h('span.id', text)) {
  return h('li',
    h('div.line', message && 'a message to', show(key), badge(words(action), TONES[action] ?? 'plain'), h('span.quiet', detail)),
    values && differences(values));
}

function dryRun(plan, isPlace) {
  // What is in play and already as it was is written too, and would drown the rest.
  const asItWas = (plan.effects.none ?? 0) - plan.counts.leave;
  const counts = { ...plan.counts, restore: plan.counts.restore - (asItWas - plan.counts.unchanged) };
  return [
    h('div.line', h('h3', 'Dry run'),
      Object.keys(TONES).map((action) => counts[action] > 0 && badge(`${count(counts[action])} ${words(action)}`, TONES[action])),
      asItWas > 0 && badge(`${count(asItWas)} unchanged`),
      counts.leave > 0 && badge(`${count(counts.leave)} left alone`)),
    h('p.reason', `To ${dateTime(plan.at)}, from ${plan.source}.`,
      ` Play goes on until you confirm, and what happens meanwhile is undone too${isPlace ? ': whatever is created here is deleted, players apart' : ''}.`),
    !changes(plan) && empty('Nothing would change.'),
    plan.objection && h('p.problem', 'It may duplicate or lose what was traded since. Choose above what becomes of the partners.'),
    !plan.partnersComplete && h('p.reason', 'The history is not complete since then, so it may have traded with others too.'),
    section('Traded with since, and not rolled back', plan.partners, SHOWN, (row) =>
      h('li', h('div.line', h('span.id', row.with), badge('may duplicate or lose items', 'warn'), h('span.quiet', `${row.transaction}, with ${row.key}`)))),
    plan.included.length > 0 && h('p.reason', `It includes ${plural(plan.included.length, 'trade partner', 'trade partners')}.`),
    Object.entries(EFFECTS).map(([effect, title]) => section(title, plan.steps.filter((one) => one.effect === effect), SHOWN, (one) => step(one), plan.effects[effect])),
  ];
}

function surprises({ differed, differedCount }) {
  if (!differed) return h('p', 'The instance that did it does not have the dry run, so it cannot tell whether anything differed from that.');
  return section('Not as in the dry run', differed, differed.length, (one) => step(one, entityLink), differedCount);
}
