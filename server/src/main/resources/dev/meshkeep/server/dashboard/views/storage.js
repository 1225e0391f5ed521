// The cards of the store and of the shared cache.
import { post } from '../api.js';
import { ask } from '../dialogs.js';
import { h } from '../dom.js';
import { bytes, count, dateTime, percent, plural } from '../format.js';
import { action, badge, card, facts, field } from '../parts.js';

const BACKENDS = { rocksdb: 'RocksDB', postgres: 'PostgreSQL' };
const alarming = (value) => (value > 0 ? h('span.bad', count(value)) : count(value));

/** `tools` is the answer of /api/tools/status, or null. */
export function persistenceCard({ mesh, persistence }, tools) {
  const { here, connected } = persistence;
  const copy = tools?.postgres;
  const snapshot = Math.max(0, ...(tools?.snapshots ?? []).map((file) => file.at));
  return card('persistence', 'Persistence', action('Clear', () => askClear(mesh, persistence.entities), { danger: true, name: 'Clear the store' }),
    h('p.subject', `${BACKENDS[persistence.backend] ?? persistence.backend}, on ${persistence.mode === 'embedded' ? 'the embedded broker' : 'a Kafka cluster'}`,
      badge(connected ? 'connected' : 'not connected', connected ? 'good' : 'bad')),
    !connected && h('p.reason', persistence.reason),
    facts(
      ['Entities', count(persistence.entities)],
      ['Saves a second', count(here?.versionsPerSecond)],
      ['Lag', here ? plural(here.lag, 'request') : count(null)],
      ['Refusals', count(here?.refusals)],
      ['Quarantined', alarming(tools?.quarantined ?? here?.quarantined)],
      ['Memory', here ? bytes(here.memoryBytes) : count(null)],
      copy && ['PostgreSQL', copy.state, copy.behind > 0 && `, ${count(copy.behind)} behind`],
      snapshot > 0 && ['Last snapshot', dateTime(snapshot)]),
    copy?.problem && h('p.reason', copy.problem),
    here?.partitions !== persistence.partitions
      && h('p.foot', `Saves, lag and refusals are this instance's, which has ${here?.partitions ?? 0} of ${persistence.partitions} partitions.`));
}

function askClear(mesh, entities) {
  ask({
    title: 'Delete every entity?',
    danger: true,
    verb: 'Clear the store',
    body: [
      h('p', `This deletes ${entities === null ? 'all records' : plural(entities, 'record')}, players' too. Every worker drops its entities and joins again, empty.`),
      field(['Type ', h('code', mesh), ' to confirm'], h('input', { name: 'mesh', required: true, autocomplete: 'off', autocapitalize: 'none' })),
    ],
    async submit(form) {
      if (form.get('mesh').trim() !== mesh) throw new Error(`That is not this mesh's name, ${mesh}.`);
      await post('persistence/clear');
      return 'The store is cleared.';
    },
  });
}

export function cacheCard(cache) {
  const reads = cache.hits + cache.misses;
  const confirm = () => ask({
    title: 'Empty the shared cache?',
    danger: true,
    verb: 'Clear the cache',
    body: h('p', `Workers compute its ${plural(cache.objects, 'object')} again as they need them. Saved entities are left alone.`),
    submit: () => post('cache/clear').then(() => 'The cache is cleared.'),
  });
  return card('cache', 'Cache', action('Clear', confirm, { danger: true, name: 'Clear the cache' }),
    h('p.subject', `${bytes(cache.bytes)} of ${bytes(cache.maxBytes)}, in ${cache.store}`),
    facts(
      ['Hits', count(cache.hits)],
      ['Misses', count(cache.misses)],
      ['Hit rate', percent(reads ? cache.hits / reads : null)],
      ['Objects', count(cache.objects)],
      ['Served', bytes(cache.bytesRead)],
      ['Errors', alarming(cache.errors)]));
}
