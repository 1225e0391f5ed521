// The one line that says how the mesh is.
import { h } from '../dom.js';
import { capital } from '../format.js';
import { route } from '../parts.js';

const TONES = { healthy: 'good', degraded: 'warn', down: 'bad' };

/** What was last heard of a mesh says nothing of it now, so while the page is stale the line has no verdict. */
export function healthLine({ level, reason, problems }, isStale) {
  if (isStale) return h('div.health.plain', h('strong', 'Unknown'), h('p', 'The page is not live, so it cannot tell how the mesh is.'));
  return h(`div.health.${TONES[level]}`, h('strong', capital(level)),
    problems.length ? h('ul', problems.map(({ text, view }) => h('li', h('a', { href: route(view) }, `${text}.`)))) : h('p', `${reason}.`));
}
