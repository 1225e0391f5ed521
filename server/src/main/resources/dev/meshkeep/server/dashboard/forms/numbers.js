// Numbers as people type them, with every digit of a 64-bit integer kept.
import { parseJson } from '../api.js';

// A comma must part thousands, since "1,5" would be one and a half to many.
const TYPED = /^(\+=?|-=|-)?\s*(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(e[+-]?\d+)?$/i;

/** An amount to add to a number, whatever that is by then. */
export class Amount {
  constructor(value) {
    this.value = value;
  }
}

/** A number, an Amount for "+500" or "-=500", or undefined if the text is neither. */
export function parseNumber(text, isWhole) {
  const [, sign = '', digits, fraction = '', exponent = ''] = TYPED.exec(text.trim()) ?? [];
  if (!digits || /^0\d*,/.test(digits) || (isWhole && (fraction || exponent))) return undefined;
  const value = parseJson(`${sign.startsWith('-') ? '-' : ''}${BigInt(digits.replaceAll(',', ''))}${fraction}${exponent}`);
  if (typeof value === 'number' && !Number.isFinite(value)) return undefined;
  return sign === '' || sign === '-' ? value : new Amount(value);
}

export function sum(a, b, isWhole) {
  return isWhole ? parseJson(String(BigInt(JSON.stringify(a)) + BigInt(JSON.stringify(b)))) : toNumber(a) + toNumber(b);
}

/** The nearest double, or NaN for a value that is no number. */
export const toNumber = (value) => Number(JSON.stringify(value ?? ''));
