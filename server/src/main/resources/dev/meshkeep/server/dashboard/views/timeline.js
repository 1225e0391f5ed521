// What has happened to the mesh, the newest first.
import { h, patch } from '../dom.js';
import { feed } from '../feed.js';
import { clock, dateTime } from '../format.js';
import { badge, card, empty } from '../parts.js';

const TONES = { join: 'good', recovery: 'good', heard: 'good', silence: 'warn', death: 'bad', fence: 'warn', move: 'info', scale: 'info' };
const FILTERS = {
  Everything: null,
  Workers: ['join', 'leave', 'silence', 'heard', 'death', 'fence', 'recovery'],
  Moves: ['move'],
  Orchestrator: ['scale', 'leader'],
  'Admin actions': ['admin'],
};

export function eventList(events) {
  if (!events.length) return empty('Nothing has happened yet.');
  return h('ol.events', events.map((event) => h('li', { key: event.id },
    h('time', { title: dateTime(event.at) }, clock(event.at)),
    badge(event.kind, TONES[event.kind] ?? 'plain'),
    h('div', h('p', event.text), event.detail && h('p.reason', event.detail)))));
}

export function timelineView() {
  const filter = h('select', { 'aria-label': 'Kind of event', onchange: render }, Object.keys(FILTERS).map((name) => h('option', name)));
  const list = h('div');

  function render() {
    patch(list, eventList(feed.events.filter((event) => FILTERS[filter.value]?.includes(event.kind) ?? true)));
  }

  return { element: h('div', h('h1.unseen', 'Timeline'), card('timeline', 'Timeline', filter, list)), render };
}
