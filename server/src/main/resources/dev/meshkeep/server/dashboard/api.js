// Calls to the service. The token goes in a header and never in a cookie, so no other site can act with it.

const TOKEN = 'meshkeep.token';
const TOKEN_HEADER = 'X-Nebula-Token';

/** A refusal with its HTTP status, or a failure to connect with status 0. */
export class ApiError extends Error {
  constructor(status, message, body = null, sentToken = null) {
    super(message);
    this.status = status;
    this.body = body;
    this.token = sentToken;
  }

  get mayPass() {
    return this.status === 0 || this.status >= 500;
  }
}

export function token() {
  return sessionStorage.getItem(TOKEN) ?? localStorage.getItem(TOKEN);
}

/** A typed token stays in its tab. A link's session expires by itself, so other tabs may share it. */
export function keepToken(value, { shared = false } = {}) {
  forgetToken();
  (shared ? localStorage : sessionStorage).setItem(TOKEN, value);
}

/** Forgets at once. The sessions are ended without waiting, since the service may hang. */
export function forgetToken() {
  for (const storage of [sessionStorage, localStorage]) {
    const kept = storage.getItem(TOKEN);
    storage.removeItem(TOKEN);
    if (kept) fetch('api/session/end', { method: 'POST', headers: { [TOKEN_HEADER]: kept }, keepalive: true }).catch(() => {});
  }
}

/** Another tab may have signed in anew since the refused request left. */
export function forgetRefused(error) {
  if (error.token === token()) forgetToken();
}

/** JSON.parse that keeps every digit of a 64-bit integer. */
export function parseJson(text) {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (key, value, { source } = { source: undefined }) =>
    typeof value === 'number' && /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? JSON.rawJSON(source) : value);
}

/** A query string of the parameters that are neither null nor undefined. An array repeats its name. */
export function query(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, values]) => [values ?? []].flat().map((value) => [name, value]));
  const text = new URLSearchParams(pairs).toString();
  return text && `?${text}`;
}

export function get(path, parameters = {}, timeoutMs = 60_000) {
  return call(path + query(parameters), { signal: AbortSignal.timeout(timeoutMs) });
}

export function post(path, body = {}, headers = {}) {
  return call(path, {
    method: 'POST',
    // JSON.stringify drops the sign of a zero, and an edit is compared with the very value that was seen.
    body: JSON.stringify(body, (key, value) => (Object.is(value, -0) ? JSON.rawJSON('-0.0') : value)),
    headers: { 'Content-Type': 'application/json', ...headers },
    signal: AbortSignal.timeout(120_000),
  });
}

async function call(path, request) {
  const sent = token();
  let response, text;
  try {
    const headers = { [TOKEN_HEADER]: sent ?? '', ...request.headers };
    response = await fetch(`api/${path}`, { ...request, headers, cache: 'no-store' });
    text = await response.text();
  } catch {
    throw new ApiError(0, request.method ? 'No answer came, so this may or may not have been done.' : 'the service does not answer');
  }
  const body = response.headers.get('Content-Type')?.includes('json') ? parseJson(text) : null;
  if (response.ok && body) return body;
  throw new ApiError(response.status, body?.error ?? `the answer was HTTP ${response.status}, and not from Meshkeep`, body, sent);
}
