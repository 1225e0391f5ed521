// One entity: its record, fields, cargo and history.
import { h } from '../dom.js';
import { feed } from '../feed.js';
import { bytes, capital, count, dateTime, scopeName } from '../format.js';
import { action, badge, card, containerLink, empty, entityLink, facts, some, table, workerName } from '../parts.js';
import { askDelete, askEdit } from './edit.js';
import { askRollback } from './rollback.js';

const MAX_SHOWN = 2_000;

/** Quotes tell the text "7" from the number, and show spaces at either end. */
function value(json) {
  if (json === undefined || json === null) return h('span.quiet', 'none');
  const text = JSON.stringify(json, null, 1).replace(/([[{])\n */g, '$1').replace(/\n *([\]}])/g, '$1').replace(/\n */g, ' ');
  return h('code.value', text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}… (${count(text.length)} characters)` : text);
}

/** `entity` and `history` are each an answer, an {error}, or undefined while on their way. */
export function entityCards({ key, entity, history }, { reload, more }) {
  const buttons = h('div.actions',
    h('button', { onclick: reload }, 'Refresh'),
    entity?.record && action('Edit', () => askEdit(entity, reload)),
    action('Roll back', () => askRollback({ key }, null, reload)),
    entity?.record && action('Delete', () => askDelete(entity, reload), { danger: true }));
  return [
    h('section.card.entity', { key: 'entity', 'aria-label': 'Entity' }, h('header', h('h2.id', key), buttons), entity?.record ? record(entity) : pending(entity)),
    entity?.cargo?.length > 0 && card('cargo', 'Cargo', null, table([
      ['Key', (rider) => entityLink(rider.key), 'lead'],
      ['Type', (rider) => rider.prefabName],
      ['Name', (rider) => rider.name],
    ], entity.cargo)),
    card('history', 'History', history?.keptSince > 0 && h('span.quiet', `Complete since ${dateTime(history.keptSince)}`),
      history?.versions ? versions(key, history, reload, more) : pending(history)),
  ];
}

function pending(answer) {
  if (!answer) return empty('Loading…');
  return answer.error.status === 404 ? empty('No entity has this key now.') : h('p.problem', capital(answer.error.message));
}

/** A record names an incarnation, which after a handover is not that of the worker that saved it. */
function holder(incarnation) {
  const worker = feed.state.workers.find((row) => row.incarnation === incarnation);
  return incarnation && !worker ? h('code', incarnation) : workerName(worker?.id);
}

function record({ record, fields, stateBytes, problem }) {
  return [
    facts(
      ['Type', record.prefabName || `#${record.prefabId}`],
      record.name && ['Name', record.name],
      record.carrierKey ? ['Aboard', entityLink(record.carrierKey)] : ['Container', record.containerId ? containerLink(record.containerId) : 'none'],
      ['Scope', scopeName(record.scopeKey)],
      ['Position', record.position.map((metres) => Number(metres?.toFixed(2))).join(', ')],
      ['Alive on', holder(record.holder)],
      ['Version', `${count(record.version)}, at epoch ${count(record.epoch)}`],
      ['Saved', dateTime(record.savedAt)],
      ['State', bytes(stateBytes)]),
    problem && h('p.problem', `Its state cannot be decoded: ${problem}`),
    fields.length > 0 && table([
      ['Field', (field) => h('span.id', field.name), 'lead'],
      ['Type', (field) => h('span.quiet', field.declared ? field.type : 'undeclared, in base64'), 'kind'],
      ['Value', (field) => value(field.value), 'wide'],
    ], fields, (field) => field.name),
  ];
}

function versions(key, history, reload, more) {
  if (!history.versions.length) return empty('No version of this key is kept.');
  const canReturnTo = (version) => version.change !== 'deleted' && version.differences.length > 0 && !version.differences.some(({ field }) => field === '.wreck');
  // Cargo comes and goes without a new version of its carrier, so the last one's own time would bring back the wrong cargo.
  const deleted = history.versions.findIndex((version) => version.change === 'deleted');
  const lastBeforeDelete = deleted < 0 ? null : history.versions.slice(deleted).find(canReturnTo);
  return [
    h('ol.rows', history.versions.map((version, age) => h('li', { key: `${version.at} ${version.version} ${version.change}` },
      h('div.line',
        h('strong', `v${version.version}`),
        badge(version.change.toLowerCase().replaceAll('_', ' '), 'plain'),
        h('span.quiet', [dateTime(version.at), version.savedBy, version.reason].filter(Boolean).join(' · ')),
        age > 0 && canReturnTo(version) && action('Go back to this', () => askRollback({ key }, version.at, reload, { undoDelete: version === lastBeforeDelete }), { name: `Roll back to version ${version.version}` })),
      version.transaction && h('p.reason', `Saved together, as ${version.transaction.id}, with `,
        some(version.transaction.members.filter((member) => member !== key), entityLink)),
      h('dl.differences', version.differences.map(({ field, before, after }) =>
        h('div', h('dt', field.replace(/^\./, '')), h('dd', before != null && [h('del', value(before)), ' → '], h('ins', value(after))))))))),
    history.more && (more ? h('button', { onclick: more }, 'Show older versions') : h('p.foot', h('code', 'meshkeep history'), ' shows older versions.')),
  ];
}
