// What stays out of play until an operator decides: dead letters, entities that were set aside, and parked containers.
import { get, post } from '../api.js';
import { attempt } from '../dialogs.js';
import { h, patch } from '../dom.js';
import { messageList } from '../entities/messages.js';
import { feed } from '../feed.js';
import { action, card, containerLink, empty, entityLink, workerName } from '../parts.js';
import { Pages } from '../reads.js';

const EVERY_MS = 3_000;

export function stuckView() {
  const element = h('div.stack');
  const dead = new Pages((after) => get('messages/dead', { after }), 'messages', render, EVERY_MS);

  function render() {
    if (!feed.state) return;
    patch(element, h('h1.unseen', 'Stuck'),
      setAsideCard(feed.state.setAside),
      parkedCard(feed.state.parked),
      card('dead-letters', 'Dead letters', null, messageList(dead, 'Every message has taken effect, has come back or still waits.')));
  }

  return { element, render, open: () => dead.expire(), fetch: () => dead.tick() };
}

function release(name, path, body, done) {
  return action('Release', () => attempt(post(path, body), done), { name: `Release ${name}` });
}

function setAsideCard({ entities, more }) {
  return card('set-aside', 'Entities that were set aside', null,
    entities.length ? h('ul.rows', entities.map(({ key, container, worker, reason }) => h('li', { key },
      h('div.line', entityLink(key), h('span.quiet', 'in'), containerLink(container), workerName(worker),
        release(key, 'tools/release', { key }, `${key} is offered to ${worker} again.`)),
      h('p.reason', reason)))) : empty('No worker reports an entity that its game failed to take.'),
    entities.length > 0 && h('p.foot', 'An edit releases one too. If the game fails again, it is set aside again.'),
    more && h('p.foot', "There may be more than workers report. Their logs name all."));
}

function parkedCard(parked) {
  return card('parked', 'Parked containers', null,
    parked.length ? h('ul.rows', parked.map(({ container, reason }) => h('li', { key: container },
      h('div.line', containerLink(container), release(container, 'containers/unpark', { containerId: container }, `${container} is dealt again.`)),
      h('p.reason', reason)))) : empty('No container has ended two workers.'),
    parked.length > 0 && h('p.foot', 'One that is released may end one more worker, and is then parked again.'));
}
