// What the page knows of the mesh, and whether that is still current.
import { get } from './api.js';

const PAUSE_MS = 500;
const TIMEOUT_MS = 8_000;
const STALE_MS = 3_000;
const RATES_KEPT = 120;
const ROLES = ['read', 'send', 'worker', 'admin'];

export const feed = {
  session: null,
  state: null,
  events: [],
  /** Saves a second, at each update. */
  rates: [],
  /** When the state last came, by performance.now(). */
  heardAt: 0,
  failure: '',
};

/** Why what is shown may be out of date, or '' while it is live. */
export function staleness() {
  if (feed.failure) return feed.failure;
  if (!feed.state || performance.now() - feed.heardAt > STALE_MS) return 'the service has not answered';
  return feed.state.connected ? '' : 'this instance hears no leading orchestrator through Kafka';
}

/** The time on the service's clock, in Unix milliseconds. */
export function now() {
  return feed.state.at + performance.now() - feed.heardAt;
}

/** Whether the caller has a role, or one that includes it. */
export function hasRole(role) {
  return ROLES.indexOf(feed.session?.role) >= ROLES.indexOf(role);
}

/**
 * Keeps the feed current while the page is visible, until the returned function is called.
 * `alongside` fetches what the open view needs: the feed is live only if that comes too.
 */
export function follow({ alongside, onChange, onRefused }) {
  let stopped = false;
  let busy = false;
  let restUntil = 0;

  async function refresh() {
    const began = performance.now();
    try {
      const [state, timeline] = await Promise.all([
        get('state', { containers: 'none' }, TIMEOUT_MS),
        get('events', {}, TIMEOUT_MS),
        alongside(TIMEOUT_MS),
      ]);
      if (stopped) return;
      const rates = [...feed.rates, state.persistence.here?.versionsPerSecond ?? 0].slice(-RATES_KEPT);
      Object.assign(feed, { state, events: timeline.events, rates, heardAt: performance.now(), failure: '' });
    } catch (error) {
      if (stopped) return;
      if (error.status === 401) return onRefused(error);
      feed.failure = error.message;
    }
    // A service that is slow to answer is asked less often.
    restUntil = performance.now() + Math.min(performance.now() - began, STALE_MS / 3);
    onChange();
  }

  function tick() {
    if (document.hidden) return;
    if (staleness()) onChange();
    if (busy || performance.now() < restUntil) return;
    busy = true;
    refresh().finally(() => (busy = false));
  }

  const timer = setInterval(tick, PAUSE_MS);
  document.addEventListener('visibilitychange', tick);
  tick();
  return () => {
    stopped = true;
    clearInterval(timer);
    document.removeEventListener('visibilitychange', tick);
    Object.assign(feed, { state: null, events: [], rates: [], failure: '' });
  };
}
