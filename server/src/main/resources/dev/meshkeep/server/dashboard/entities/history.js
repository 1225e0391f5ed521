// An entity's versions. Which of them are shown is in the address.
import { get } from '../api.js';
import { h, patch } from '../dom.js';
import { now } from '../feed.js';
import { dateTime, localIso } from '../format.js';
import { action, badge, empty, entityLink, field, moreButton, pastLink, problem, routeWith, some } from '../parts.js';
import { Pages } from '../reads.js';
import { messageLink } from './messages.js';
import { plot } from './plot.js';
import { askRollback } from './rollback.js';
import { differences, isSame } from './values.js';

const PAGE = 50;
const PLOTTED_PAGE = 200;
const MOTION = new Set(['.position', '.rotation', '.velocity']);
const OWN_FIELDS = ['.name', '.containerId', '.carrierKey', '.position'];
const SOURCES = { kafka: 'Kafka', postgres: 'PostgreSQL', snapshots: 'the snapshots' };

export class HistoryCard {
  #key;
  #onChange;
  #onWrite;
  #entityRead;
  #filter = null;
  #marked = null;
  #scrolledTo = null;
  #pages = null;
  #aside = h('span.quiet');
  #list = h('div.stack');
  #field = h('select', { name: 'field' });
  #until = h('input', { type: 'datetime-local', name: 'until', step: 1 });
  #movement = h('input', { type: 'checkbox', name: 'movement' });

  /** It asks only after `entityRead`, so that it lacks no change which the entity was first seen with. */
  constructor(key, entityRead, onChange, onWrite) {
    this.#key = key;
    this.#entityRead = entityRead;
    this.#onChange = onChange;
    this.#onWrite = onWrite;
    const onsubmit = (event) => {
      event.preventDefault();
      // The input has whole seconds, and means the end of one.
      const until = this.#until.value ? new Date(this.#until.value).getTime() + 999 : null;
      location.hash = routeWith({ field: this.#field.value || null, until, movement: this.#movement.checked || null, source: null, mark: null });
    };
    const form = h('form.filters', { onsubmit },
      field('Changes of', this.#field), field('Up to, in your time zone', this.#until), h('button', 'Go'), h('label.check', this.#movement, 'Show movement'));
    this.#field.onchange = this.#movement.onchange = () => form.requestSubmit();
    this.element = h('section.card.history', { 'aria-label': 'History' }, h('header', h('h2', 'History'), this.#aside), form, this.#list);
  }

  get hasVersions() {
    return this.#pages?.value?.searchedTo > 0;
  }

  open(parameters) {
    const until = Number(parameters.get('until')) || null;
    const filter = { field: parameters.get('field'), until, movement: parameters.has('movement'), source: parameters.get('source') };
    this.#marked = parameters.get('mark');
    if (isSame(filter, this.#filter)) return;
    this.#filter = filter;
    this.#offer([]);
    this.#field.value = filter.field ?? '';
    this.#until.value = until && Math.abs(until) < 8e15 ? localIso(until).slice(0, 19) : '';
    this.#movement.checked = filter.movement;
    // Only Kafka keeps movement.
    const source = filter.source ?? (filter.movement || MOTION.has(filter.field) ? 'kafka' : null);
    const limit = filter.field ? PLOTTED_PAGE : PAGE;
    const load = (after) => this.#entityRead.then(() => get('tools/history', { key: this.#key, ...filter, source, after, limit }));
    this.#pages = new Pages(load, 'versions', this.#onChange);
  }

  refresh() {
    this.#pages.refresh();
  }

  /** The entity has changed. Says whether that is taken care of, which it is not while an older request is under way. */
  expire() {
    const { value, loading, searching } = this.#pages;
    if (loading || searching) return false;
    // Someone who has gone back is left to read in peace.
    if (!this.#filter.until && value?.rows.length === value?.added) this.#pages.expire();
    return true;
  }

  tick() {
    this.#pages.tick();
  }

  render(fieldNames) {
    const { value: history, error } = this.#pages;
    this.#offer(fieldNames);
    patch(this.#aside, history && `From ${SOURCES[history.source]}`);
    patch(this.#list, problem(error), history ? this.#versions(history) : !error && empty('Loading…'));
    const marked = this.#list.querySelector('.marked');
    if (marked && marked !== this.#scrolledTo) (this.#scrolledTo = marked).scrollIntoView({ block: 'center' });
  }

  #offer(fieldNames) {
    const names = new Set([...fieldNames, ...OWN_FIELDS, this.#filter.field].filter(Boolean));
    const chosen = this.#field.value;
    patch(this.#field, h('option', { key: 'any', value: '' }, 'Any field'), [...names].map((name) => h('option', { key: `of ${name}`, value: name }, name.replace(/^\./, ''))));
    if (this.#field.value !== chosen) this.#field.value = chosen;
  }

  #versions(history) {
    const { field: name, until } = this.#filter;
    const changes = history.rows.map(({ at, differences: all }) => ({ at, after: all.find((one) => one.field === name)?.after }));
    return [
      name && plot(name, changes, Math.min(until ?? Infinity, now())),
      h('ol.rows', { key: 'versions' }, history.rows.map((version, age) => this.#version(version, age === 0 && !until && !name && history.source !== 'snapshots'))),
      !history.rows.length && !history.after && empty(history.searchedTo ? 'No version that is kept matches.' : 'No version is kept here.'),
      history.after ? h('p.foot', `Searched back to ${dateTime(history.searchedTo)}.`) : this.#end(history),
      moreButton(this.#pages, 'Show older versions'),
    ];
  }

  #end({ source, keptSince, searchedTo }) {
    if (source === 'snapshots') return h('p.foot', 'Each row is the entity as a snapshot has it, so what happened between two is summed up.');
    const further = { source: 'snapshots', until: searchedTo ? searchedTo - 1 : this.#filter.until, mark: null };
    return h('p.foot', `${SOURCES[source]} has nothing older, and has every change since ${dateTime(keptSince)}. `,
      h('a', { href: routeWith(further) }, 'Look in the snapshots'));
  }

  #version(version, isLatest) {
    const { at, change, transaction } = version;
    const canReturn = !isLatest && change !== 'deleted' && version.differences.length > 0 && !version.differences.some((one) => one.field === '.wreck');
    const mail = transaction ? [...transaction.sent, ...transaction.handled] : [];
    const isMarked = this.#marked && [transaction?.id, ...mail.map(({ id }) => id)].includes(this.#marked);
    return h(isMarked ? 'li.marked' : 'li', { key: `${at} ${version.version} ${change}` },
      h('div.line',
        h('strong', `v${version.version}`),
        badge(change.replaceAll('_', ' '), 'plain'),
        h('span.quiet', [dateTime(at), version.savedBy, version.reason].filter(Boolean).join(' · ')),
        canReturn && action('Go back to this', () => askRollback({ key: this.#key }, at, this.#onWrite), { name: `Roll back to version ${version.version}` })),
      transaction && this.#otherSides(transaction, at),
      differences(this.#notable(version.differences)));
  }

  #notable(all) {
    const { movement, field: name } = this.#filter;
    const rest = all.filter((one) => !MOTION.has(one.field) || one.field === name);
    return movement || !rest.length ? all : rest;
  }

  #otherSides({ id, members, sent, handled }, at) {
    const partners = members.filter((member) => member !== this.#key);
    return [
      partners.length > 0 && h('p.reason', `Saved together, as ${id}, with `, some(partners, (key) => pastLink(key, at, id))),
      sent.length > 0 && h('p.reason', 'Sent ', some(sent, (mail) => h('span', messageLink(mail, 'a message'), ' to ', entityLink(mail.to)))),
      handled.length > 0 && h('p.reason', 'Handled ', some(handled, (mail) => messageLink(mail, 'a message'))),
    ];
  }
}
