// Figures and times as people read them. What is not measured is a dash, never a zero.

const NONE = '–';
const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

export const count = (value) => (value == null ? NONE : WHOLE.format(value));
export const plural = (value, one, many = `${one}s`) => `${count(value)} ${value === 1 ? one : many}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const scopeName = (scope) => scope || 'Public world';

export function percent(share) {
  if (share == null) return NONE;
  return share > 0 && share < 0.01 ? `${(share * 100).toPrecision(1)}%` : `${Math.round(share * 100)}%`;
}

export function duration(seconds) {
  if (seconds == null) return NONE;
  if (seconds < 1) return `${Math.round(Math.max(seconds, 0) * 1000)} ms`;
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  if (seconds < 120) return `${Math.round(seconds)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}

export function bytes(size) {
  const power = Math.min(5, Math.floor(Math.log2(Math.max(size, 1)) / 10));
  return `${Number((size / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'][power]}`;
}

/** Local time to the millisecond, as a datetime-local input takes it. */
export function localIso(ms) {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 23);
}

export const dateTime = (ms) => localIso(ms).slice(0, 19).replace('T', ' ');

/** The time of day, with the date unless it is today's. */
export function clock(ms) {
  return dateTime(ms).replace(dateTime(Date.now()).slice(0, 11), '');
}
