// Questions before an action, and word of how it went.
import { h, patch } from './dom.js';
import { capital } from './format.js';

const TOAST_MS = 6_000;

export function toast(text, tone = 'good') {
  const note = h(`p.toast.${tone}`, text);
  document.getElementById('toasts').append(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/** Does something that needs no question, and says how it went. */
export function attempt(promise, done) {
  promise.then(() => toast(done), (error) => toast(capital(error.message), 'bad'));
}

/**
 * Opens a form. `submit` gets its data, and returns the words for a toast, or nothing to keep the form open.
 * What it throws is shown in the form. Returns the submit button.
 */
export function ask({ title, body, verb, danger = false, submit }) {
  const problem = h('p.problem', { role: 'alert' });
  const button = h(danger ? 'button.primary.danger' : 'button.primary', verb);
  const cancel = h('button', { type: 'button', onclick: () => dialog.close() }, 'Cancel');
  const form = h('form', { onsubmit }, h('h2', { id: 'dialog-title' }, title), h('div.body', body), problem, h('footer', cancel, button));
  const dialog = h('dialog', { 'aria-labelledby': 'dialog-title', onclose: () => dialog.remove() }, form);

  async function onsubmit(event) {
    event.preventDefault();
    if (form.ariaBusy === 'true') return;
    form.ariaBusy = 'true';
    patch(problem);
    try {
      const done = await submit(new FormData(form));
      if (!done) return;
      dialog.close();
      toast(done);
    } catch (error) {
      if (dialog.open) patch(problem, capital(error.message));
      else toast(capital(error.message), 'bad');
    } finally {
      form.ariaBusy = 'false';
    }
  }

  document.body.append(dialog);
  dialog.showModal();
  return button;
}
