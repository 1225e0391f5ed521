// The frame around the views: signing in, navigation, and whether the data is live.
import { forgetRefused, forgetToken } from './api.js';
import { closeDialogs, updateDialogs } from './dialogs.js';
import { h, patch } from './dom.js';
import { entitiesView } from './entities/browser.js';
import { feed, follow, hasRole, staleness } from './feed.js';
import { capital, duration } from './format.js';
import { badge, empty, route } from './parts.js';
import { hasCode, signIn } from './sign-in.js';
import { hueOf, isDark, toggleTheme } from './theme.js';
import { healthLine } from './views/health.js';
import { overviewView } from './views/overview.js';
import { planView } from './views/plan.js';
import { stuckView } from './views/stuck.js';
import { timelineView } from './views/timeline.js';
import { workersView } from './views/workers.js';

/** Each makes {element, render(), open?(parameters), fetch?(timeoutMs)}. */
const VIEWS = { overview: overviewView, workers: workersView, plan: planView, entities: entitiesView, stuck: stuckView, timeline: timelineView };
const [header, banner, health, main] = ['header', 'banner', 'health', 'main'].map((id) => document.getElementById(id));
const HALF_DISC = 'M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13zm0 1.4v10.2a5.1 5.1 0 0 1 0-10.2z';

let views = {};
let current = 'overview';
let stop = null;

async function begin(note) {
  stop?.();
  stop = null;
  views = {};
  feed.session = null;
  closeDialogs();
  document.body.classList.remove('stale');
  document.title = 'Meshkeep';
  [header, banner, health].forEach((part) => patch(part));
  main.replaceChildren();
  feed.session = await signIn(main, note);
  main.replaceChildren(empty('Connecting…'));
  navigate();
  stop = follow({
    alongside: (timeoutMs) => views[current].fetch?.(timeoutMs),
    onChange: render,
    onRefused: (error) => {
      forgetRefused(error);
      begin('Your session has ended.');
    },
  });
}

function signOut() {
  forgetToken();
  begin();
}

function navigate() {
  closeDialogs();
  const [, name, parameters] = location.hash.match(/^#\/([a-z]+)(?:\?(.*))?$/) ?? [];
  const previous = current;
  current = Object.hasOwn(VIEWS, name) ? name : 'overview';
  views[current] ??= VIEWS[current]();
  views[current].open?.(new URLSearchParams(parameters));
  render();
  if (current !== previous) scrollTo(0, 0);
}

function render() {
  const connecting = !feed.state && !feed.failure;
  const stale = connecting ? '' : staleness();
  document.body.classList.toggle('stale', !!stale);
  const level = feed.state?.health.level ?? 'healthy';
  document.title = [stale ? 'Not live' : level !== 'healthy' && capital(level), capital(current), feed.state?.mesh, 'Meshkeep'].filter(Boolean).join(' · ');
  renderHeader(connecting ? badge('Connecting') : badge(stale ? 'Not live' : 'Live', stale ? 'bad' : 'good'));
  patch(banner, stale && warning(stale));
  if (!feed.state) return;
  patch(health, healthLine(feed.state.health, !!stale));
  updateDialogs();
  feed.state.workers.forEach((worker) => hueOf(worker.id));
  if (main.firstChild !== views[current].element) main.replaceChildren(views[current].element);
  views[current].render();
}

function warning(why) {
  const ageSeconds = (performance.now() - feed.heardAt) / 1000;
  // The age is hidden from screen readers, which would read the alert again each second.
  const age = feed.state?.connected && h('span', { 'aria-hidden': 'true' }, ` What you see is ${duration(ageSeconds)} old.`);
  return h('p', h('strong', 'Not live: '), `${why}.`, age, ' Trying again…');
}

function renderHeader(status) {
  patch(header,
    h('a.brand', { href: route('overview') }, h('img', { src: 'ui/logo.svg', alt: '' }), 'Meshkeep'),
    h('nav', { 'aria-label': 'Views' }, Object.keys(VIEWS).map((name) =>
      h('a', { href: route(name), 'aria-current': name === current && 'page' }, capital(name)))),
    h('div.account',
      h('span.mesh', { title: "The mesh's name" }, feed.state?.mesh),
      h('span', { id: 'connection' }, status),
      h('span', !hasRole('admin') && badge(hasRole('send') ? 'Messages only' : 'Read-only', 'info')),
      h('button.bare', { onclick: toggleTheme, 'aria-label': isDark() ? 'Use the light theme' : 'Use the dark theme' },
        h('svg.icon', { viewBox: '0 0 16 16' }, h('path', { d: HALF_DISC, 'fill-rule': 'evenodd' }))),
      h('button.bare', { onclick: signOut, title: `Signed in as ${feed.session.name}` }, 'Sign out')));
}

addEventListener('hashchange', () => (hasCode() ? begin() : feed.session && navigate()));
addEventListener('themechange', () => feed.session && render());
begin();
