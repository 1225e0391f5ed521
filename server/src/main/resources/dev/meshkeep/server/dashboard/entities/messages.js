// Messages: those that wait for an entity, sending one, and an operator's decisions about them.
import { get, post } from '../api.js';
import { ask, attempt } from '../dialogs.js';
import { h, patch } from '../dom.js';
import { capital, dateTime } from '../format.js';
import { control } from '../forms/controls.js';
import { zeroOf } from '../forms/shapes.js';
import { action, badge, card, empty, entityLink, facts, field, moreButton, pastLink, problem } from '../parts.js';
import { Pages } from '../reads.js';
import { value } from './values.js';

const EVERY_MS = 2_000;
const OUTCOME_WAIT_MS = 1_000;
const TONES = { waiting: 'info', scheduled: 'info', returning: 'warn', dead: 'bad', handled: 'good' };

const cause = ({ cause: name, detail }) => capital(name.replaceAll('_', ' ')) + (detail && `: ${detail}`);
const sender = ({ from, idempotencyKey }) => (from ? entityLink(from) : idempotencyKey ? 'a backend' : 'a worker');

/** The rows of Pages of messages. */
export function messageList(pages, nothing) {
  const onDone = () => pages.refresh();
  const rows = pages.value?.rows;
  return [
    problem(pages.error),
    rows?.length === 0 && !pages.value.after && empty(nothing),
    rows?.length > 0 && h('ul.rows', rows.map((message) => h('li', { key: `${message.to} ${message.id}` },
      h('div.line',
        h('strong', message.type), badge(message.state, TONES[message.state]),
        h('span.quiet', 'from ', sender(message), ' to ', entityLink(message.to), ` · ${dateTime(message.sentAt)}`, message.dueAt && `, due ${dateTime(message.dueAt)}`),
        h('span.actions',
          message.state === 'dead' && action('Retry', () => attempt(decide('retry', message).then(onDone), 'It is back in the mailbox.')),
          action('Discard', () => askDiscard(message, onDone), { danger: true }))),
      h('p', value(message.body)),
      message.failure && h('p.reason', cause(message.failure))))),
    moreButton(pages, 'Show more'),
  ];
}

const decide = (decision, { to, id }) => post(`messages/${decision}`, { to, id });

function askDiscard(message, onDone) {
  ask({
    title: `Discard this ${message.type} for ${message.to}?`,
    verb: 'Discard',
    danger: true,
    body: [h('p', value(message.body)), h('p', 'It takes no effect, and whatever it holds is gone.')],
    submit: () => decide('discard', message).then(onDone).then(() => 'The message is discarded.'),
  });
}

/** What waits for an entity. `render` takes its declared type, and gives false if it has and takes no messages. */
export function mailboxCard(to, onChange) {
  const pages = new Pages((after) => get('messages', { to, after }), 'messages', onChange, EVERY_MS);
  const refresh = () => pages.refresh();

  function render(type) {
    const send = Object.keys(type?.messages ?? {}).length > 0 && action('Send a message', () => askSend(to, type.messages, refresh), { role: 'send' });
    return (send || pages.value?.rows.length > 0) && card('mailbox', 'Messages', send, messageList(pages, 'Nothing waits for it.'));
  }

  return { render, refresh, tick: () => pages.tick() };
}

function askSend(to, bodies, onDone) {
  // One for the whole dialog, so that sending again after a lost answer does no harm.
  const idempotencyKey = `dashboard-${crypto.getRandomValues(new BigUint64Array(2)).join('-')}`;
  const type = h('select', { name: '#type', onchange: showFields }, Object.keys(bodies).map((name) => h('option', { value: name }, name)));
  const fields = h('div.editors');
  let controls;

  function showFields() {
    controls = Object.entries(bodies[type.value]).map(([name, shape]) => ({ name, ...control(shape, zeroOf(shape), name) }));
    fields.replaceChildren(...controls.map(({ element }) => h('div.editor', element)));
  }

  async function submit() {
    const body = Object.fromEntries(controls.map(({ name, read }) => [name, read()]));
    const sent = await post(`messages?waitMs=${OUTCOME_WAIT_MS}`, { to, type: type.value, body, idempotencyKey });
    onDone();
    if (sent.state === 'dead') return { text: `It took no effect, and is a dead letter. ${cause(sent.failure)}`, tone: 'bad' };
    if (sent.state !== 'handled') return `The message waits for ${to}.`;
    return `${to} has handled it${sent.answer === null ? '' : `, and answers ${JSON.stringify(sent.answer)}`}.`;
  }

  showFields();
  ask({ title: `Send a message to ${to}`, verb: 'Send', wide: true, body: [field('Type', type), fields], submit });
}

/** Opens a message that a version sent or handled, with the ways to both its sides. */
export function messageLink({ to, id }, text) {
  function describe(message) {
    return [
      facts(
        ['Type', message.type],
        ['From', message.from ? pastLink(message.from, message.sentAt, id) : sender(message)],
        ['To', message.endedAt ? pastLink(to, message.endedAt, id) : entityLink(to)],
        ['Sent', dateTime(message.sentAt)],
        message.endedAt ? ['Left the mailbox', dateTime(message.endedAt)] : ['State', badge(message.state, TONES[message.state])]),
      h('p', value(message.body)),
      message.failure && h('p.reason', cause(message.failure)),
    ];
  }

  function onclick() {
    const body = h('div.stack', empty('Loading…'));
    ask({ title: `A message to ${to}`, body });
    get('tools/message', { to, id }).then(describe, problem).then((content) => patch(body, content));
  }

  return h('button.link', { type: 'button', onclick }, text);
}
