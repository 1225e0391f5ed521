// A number over time. It keeps each value until the next change, so the line has steps.
import { h } from '../dom.js';
import { clock } from '../format.js';
import { toNumber } from '../forms/numbers.js';

const FIGURE = new Intl.NumberFormat('en', { maximumSignificantDigits: 12 });

/** `changes` are {at, after}, the newest first. False unless at least two are numbers. */
export function plot(name, changes, untilMs) {
  const points = changes.map(({ at, after }) => ({ at, value: toNumber(after) })).filter(({ value }) => Number.isFinite(value)).reverse();
  if (points.length < 2) return false;
  const [low, high] = [Math.min, Math.max].map((pick) => points.reduce((best, { value }) => pick(best, value), points[0].value));
  const [from, to] = [points[0].at, Math.max(untilMs, points.at(-1).at + 1)];
  const x = (at) => ((100 * (at - from)) / (to - from)).toFixed(2);
  const y = (value) => (high === low ? 50 : (100 * (high - value)) / (high - low)).toFixed(2);
  const steps = `0,${y(points[0].value)}${points.map(({ at, value }) => `H${x(at)}V${y(value)}`).join('')}H100`;
  const label = `${name} from ${clock(from)} to ${clock(to)}, between ${FIGURE.format(low)} and ${FIGURE.format(high)}`;
  return h('figure.plot', { key: 'plot' },
    h('div.range', h('span', FIGURE.format(high)), h('span', FIGURE.format(low))),
    h('svg.sparkline', { viewBox: '0 0 100 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': label },
      h('path.area', { d: `M0,100L${steps}V100Z` }), h('path.trace', { d: `M${steps}` })),
    h('figcaption', h('time', clock(from)), name, h('time', clock(to))));
}
