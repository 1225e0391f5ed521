// Calls to the service. The token goes in a header and never in a cookie, so no other site can act with it.

const TOKEN = 'meshkeep.token';

/** A refusal with its HTTP status, or a failure to connect with status 0. */
export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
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

export function forgetToken() {
  sessionStorage.removeItem(TOKEN);
  localStorage.removeItem(TOKEN);
}

/** JSON.parse that keeps every digit of a 64-bit integer. */
export function parseJson(text) {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (key, value, { source } = {}) =>
    typeof value === 'number' && /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? JSON.rawJSON(source) : value);
}

/** A query string of the parameters that are neither null nor undefined. */
export function query(parameters) {
  const text = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null)).toString();
  return text && `?${text}`;
}

export function get(path, parameters = {}, timeoutMs = 60_000) {
  return call(path + query(parameters), { signal: AbortSignal.timeout(timeoutMs) });
}

export function post(path, body = {}, headers = {}) {
  return call(path, {
    method: 'POST',
    body: JSON.stringify(body),
    headers: { 'Content-Type': 'application/json', ...headers },
    signal: AbortSignal.timeout(120_000),
  });
}

async function call(path, request) {
  let response, text;
  try {
    const headers = { 'X-Nebula-Token': token() ?? '', ...request.headers };
    response = await fetch(`api/${path}`, { ...request, headers, cache: 'no-store' });
    text = await response.text();
  } catch {
    throw new ApiError(0, request.method ? 'No answer came, so this may or may not have been done.' : 'the service does not answer');
  }
  const body = response.headers.get('Content-Type')?.includes('json') ? parseJson(text) : null;
  if (response.ok && body) return body;
  throw new ApiError(response.status, body?.error ?? `the answer was HTTP ${response.status}, and not from Meshkeep`);
}
