// Light and dark, and the colour of each worker.

const THEME = 'meshkeep.theme';
const system = matchMedia('(prefers-color-scheme: dark)');
// In OKLCH, where equal lightness looks equal. None is red, which means lost.
const HUES = [250, 168, 310, 78, 130, 210, 348, 52, 280, 104];
const hues = new Map();

export function isDark() {
  return (localStorage.getItem(THEME) ?? (system.matches ? 'dark' : 'light')) === 'dark';
}

function apply() {
  document.documentElement.dataset.theme = isDark() ? 'dark' : 'light';
  dispatchEvent(new Event('themechange'));
}

export function toggleTheme() {
  // Choosing what the system has goes back to following it.
  if (isDark() !== system.matches) localStorage.removeItem(THEME);
  else localStorage.setItem(THEME, isDark() ? 'light' : 'dark');
  apply();
}

/** A worker keeps its hue for as long as the page is open. */
export function hueOf(worker) {
  if (!hues.has(worker)) hues.set(worker, HUES[hues.size] ?? Math.round(50 + ((hues.size * 0.618034) % 1) * 295));
  return hues.get(worker);
}

system.addEventListener('change', apply);
apply();
