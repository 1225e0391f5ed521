// Questions before an action, and word of how it went.
import { h, patch } from './dom.js';
import { staleness } from './feed.js';
import { capital } from './format.js';

const TOAST_MS = 6_000;
const NOT_LIVE = 'The page is not live, so this cannot be done now.';

/** What each open dialog does when the page has news. */
const updates = new Map();

export function toast(text, tone = 'good') {
  const note = h(`p.toast.${tone}`, text);
  document.getElementById('toasts').append(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/** Does something that needs no question, and says how it went. */
export function attempt(promise, done) {
  return promise.then(() => toast(done), (error) => toast(capital(error.message), 'bad'));
}

/** The word of an order that is stored, and may have to wait. */
export function ordered(done, { waitsFor }) {
  return waitsFor ? { text: `The order stands, and waits for ${waitsFor}.`, tone: 'warn' } : done;
}

export function updateDialogs() {
  updates.forEach((update) => update());
}

export function closeDialogs() {
  updates.forEach((update, dialog) => dialog.close());
}

/**
 * Opens a form, or without a `verb` a notice. `submit` gets the form's data, and returns a toast's words or its
 * {text, tone}, or nothing to keep the form open. What it throws is shown in the form. `follow` is called whenever the
 * page has news. Returns the submit button.
 */
export function ask({ title, body, verb = '', danger = false, wide = false, submit = null, follow = null }) {
  const [problem, notLive] = [h('p.problem', { role: 'alert' }), h('p.problem', { role: 'alert' })];
  const button = h(danger ? 'button.primary.danger' : 'button.primary', verb);
  const cancel = h('button', { type: 'button', onclick: () => dialog.close() }, verb ? 'Cancel' : 'Close');
  const form = h('form', { onsubmit }, h('h2', title), h('div.body', body), problem, notLive, h('footer', cancel, verb && button));
  const dialog = h(wide ? 'dialog.wide' : 'dialog', { 'aria-label': title, onclose }, form);

  function onclose() {
    updates.delete(dialog);
    dialog.remove();
  }

  function update() {
    button.disabled = !!staleness();
    patch(notLive, verb && button.disabled && NOT_LIVE);
    follow?.();
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (form.ariaBusy === 'true' || staleness()) return update();
    form.ariaBusy = 'true';
    patch(problem);
    try {
      const done = await submit(new FormData(form));
      if (!done) return;
      dialog.close();
      toast(done.text ?? done, done.tone);
    } catch (error) {
      if (dialog.open) patch(problem, capital(error.message));
      else toast(capital(error.message), 'bad');
    } finally {
      form.ariaBusy = 'false';
    }
  }

  // The second click of a double click would confirm what the first has only just shown.
  button.onclick = (event) => event.detail <= 1;
  updates.set(dialog, update);
  document.body.append(dialog);
  dialog.showModal();
  return button;
}
