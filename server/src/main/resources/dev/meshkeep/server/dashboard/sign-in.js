// From a link's code or a typed token to a session.
import { forgetRefused, forgetToken, get, keepToken, post, token } from './api.js';
import { h, patch } from './dom.js';
import { capital } from './format.js';
import { field } from './parts.js';

export const hasCode = () => location.hash.startsWith('#code=');

/** Resolves with the caller's name and role, after a form in `main` if need be. */
export async function signIn(main, note = '') {
  if (hasCode()) {
    const code = location.hash.slice('#code='.length);
    history.replaceState(null, '', '#/overview');
    try {
      keepToken((await post('session', {}, { 'X-Meshkeep-Code': code })).token, { shared: true });
    } catch (error) {
      note = `${capital(error.message)}.`;
    }
  }
  try {
    if (token()) return await get('session');
  } catch (error) {
    if (error.status === 401) forgetRefused(error);
    note ||= error.status === 401 ? 'Your session has ended.' : `${capital(error.message)}.`;
  }
  return new Promise((resolve) => showForm(main, note, resolve));
}

function showForm(main, note, resolve) {
  const input = h('input', { type: 'password', name: 'token', required: true, autocomplete: 'off' });
  const problem = h('p.problem', { role: 'alert' }, note);

  async function onsubmit(event) {
    event.preventDefault();
    const typed = input.value.trim();
    if (!/^[!-~]+$/.test(typed)) return patch(problem, 'A token is printable ASCII, without spaces.');
    keepToken(typed);
    try {
      resolve(await get('session'));
    } catch (error) {
      forgetToken();
      patch(problem, `${capital(error.message)}.`);
    }
  }

  main.replaceChildren(h('form.card.sign-in', { onsubmit },
    h('img', { src: 'ui/logo.svg', alt: '' }),
    h('h1', 'Sign in to Meshkeep'),
    field('Token', input),
    problem,
    h('button.primary', 'Sign in'),
    h('p.quiet', 'Or run ', h('code', 'meshkeep dashboard'), ' for a link that signs you in.')));
  input.focus();
}


