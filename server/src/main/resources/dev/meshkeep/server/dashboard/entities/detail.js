// One entity, kept live: its record, fields, cargo, messages and history.
import { get } from '../api.js';
import { h, patch } from '../dom.js';
import { bytes, capital, count, dateTime, scopeName } from '../format.js';
import { action, card, empty, entityLink, facts, holderName, partLink, problem, route, table } from '../parts.js';
import { Read } from '../reads.js';
import { askDelete } from './delete.js';
import { askEdit } from './edit.js';
import { HistoryCard } from './history.js';
import { mailboxCard } from './messages.js';
import { askRollback } from './rollback.js';
import { value } from './values.js';

const EVERY_MS = 1_000;
const CARGO_SHOWN = 10;

export class EntityPane {
  #cards = h('div.stack');
  #context;
  #entity;
  #mailbox;
  #history;
  /** What the entity had when its history was last asked for. Movement is left out, since it never stops. */
  #content;

  /** `onWrite` is called after the operator has changed something. */
  constructor(key, { typeOf, onChange, onWrite }) {
    this.key = key;
    this.#context = { typeOf, onWrite };
    this.#entity = new Read(() => get('tools/entity', { key }), onChange, EVERY_MS);
    this.#mailbox = mailboxCard(key, onChange);
    this.#history = new HistoryCard(key, this.#entity.first.then(() => (this.#content = this.#contentNow())), onChange, onWrite);
    this.elements = [this.#cards, this.#history.element];
  }

  open(parameters) {
    this.#history.open(parameters);
  }

  refresh() {
    [this.#entity, this.#mailbox, this.#history].forEach((part) => part.refresh());
  }

  tick() {
    const content = this.#contentNow();
    if (content !== this.#content && this.#history.expire()) this.#content = content;
    [this.#entity, this.#mailbox, this.#history].forEach((part) => part.tick());
  }

  render() {
    const entity = this.#entity.value;
    patch(this.#cards,
      h('section.card.entity', { key: 'entity', 'aria-label': 'Entity' }, h('header', h('h2.id', this.key), this.#actions()), this.#trouble(), entity && record(entity)),
      entity?.cargoCount > 0 && cargoCard(entity),
      this.#mailbox.render(this.#context.typeOf(entity?.record.prefabName)));
    this.#history.render(entity?.fields.map(({ name }) => name) ?? []);
  }

  #contentNow() {
    return JSON.stringify([this.#entity.value?.fields, this.#entity.value?.record.name]);
  }

  #actions() {
    const [target, { onWrite }] = [{ key: this.key }, this.#context];
    const exists = !!this.#entity.value;
    // Until it is known which buttons there are, one could turn into another under the pointer.
    return (exists || this.#entity.error) && h('div.actions', { key: `${exists} ${this.#history.hasVersions && !exists}` },
      exists && action('Edit', () => askEdit(this.#entity, onWrite)),
      this.#entity.error?.status === 404 && this.#history.hasVersions && action('Undo the delete', () => askRollback(target, 'delete', onWrite)),
      action('Roll back', () => askRollback(target, null, onWrite)),
      exists && action('Delete', () => askDelete(this.#entity, onWrite), { danger: true }));
  }

  #trouble() {
    const { value: entity, error } = this.#entity;
    if (!error) return !entity && empty('Loading…');
    if (error.status === 404) return empty('No entity has this key now.');
    return entity ? h('p.problem', `This may be out of date. ${capital(error.message)}.`) : problem(error);
  }
}

function record({ record: own, fields, stateBytes, problem: damage }) {
  return [
    facts(
      ['Type', own.prefabName || `#${own.prefabId}`],
      own.name && ['Name', own.name],
      own.carrierKey ? ['Aboard', entityLink(own.carrierKey)] : ['Container', own.containerId ? partLink(own.containerId, own.partId) : 'none'],
      ['Scope', h('a', { href: route('entities', { scope: own.scopeKey }) }, scopeName(own.scopeKey))],
      ['Position', own.position.map((metres) => Number(metres?.toFixed(2))).join(', ')],
      ['Alive on', holderName(own.holder)],
      ['Version', `${count(own.version)}, at epoch ${count(own.epoch)}`],
      ['Saved', dateTime(own.savedAt)],
      ['State', bytes(stateBytes)]),
    damage && h('p.problem', `Its state cannot be decoded: ${damage}`),
    fields.length > 0 && table([
      ['Field', (field) => h('span.id', field.name), 'lead'],
      ['Type', (field) => h('span.quiet', field.declared ? field.type : 'undeclared, in base64'), 'kind'],
      ['Value', (field) => value(field.value), 'wide'],
    ], fields, (field) => field.name),
  ];
}

function cargoCard({ record: { key }, cargo, cargoCount }) {
  const all = cargoCount > CARGO_SHOWN && h('a', { href: route('entities', { carrier: key }) }, `${CARGO_SHOWN} of ${count(cargoCount)}: list all`);
  return card('cargo', 'Cargo', all, table([
    ['Key', (rider) => entityLink(rider.key), 'lead'],
    ['Type', (rider) => rider.prefabName],
    ['Name', (rider) => rider.name],
  ], cargo.slice(0, CARGO_SHOWN)));
}
