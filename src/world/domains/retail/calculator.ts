// Reads and prints numbers as Python does, because tau2-bench's calculator is Python's own.

import { apply, type Numeric, power, toFloat } from './arithmetic';
import { round } from './money';

const TOKEN = /\d+\.?\d*|\.\d+|\*\*|\/\/|\S/g;
const MAX_DEPTH = 200;

export function calculate(expression: string): string {
  if (/[^\d +\-*/().]/.test(expression)) {
    throw new Error('An expression may hold only digits, spaces and + - * / ( ) .');
  }
  return show(round(toFloat(evaluate(expression.match(TOKEN) ?? []))));
}

function evaluate(tokens: readonly string[]): Numeric {
  let at = 0;

  function take<Token extends string>(...wanted: Token[]): Token | undefined {
    const found = wanted.find((token) => token === tokens[at]);
    if (found) at++;
    return found;
  }

  function unexpected(): Error {
    const token = tokens[at];
    return new Error(token ? `"${token}" is out of place.` : 'The expression is incomplete.');
  }

  function sum(depth: number): Numeric {
    let value = product(depth);
    for (let sign = take('+', '-'); sign; sign = take('+', '-')) {
      value = apply(sign, value, product(depth));
    }
    return value;
  }

  function product(depth: number): Numeric {
    let value = factor(depth);
    for (let sign = take('*', '/', '//'); sign; sign = take('*', '/', '//')) {
      value = apply(sign, value, factor(depth));
    }
    return value;
  }

  function factor(depth: number): Numeric {
    if (depth > MAX_DEPTH) throw new Error('The expression is nested too deeply.');
    if (take('+')) return factor(depth + 1);
    if (take('-')) return -factor(depth + 1);
    const base = take('(') ? group(depth + 1) : literal();
    return take('**') ? power(base, factor(depth + 1)) : base;
  }

  function group(depth: number): Numeric {
    const value = sum(depth);
    if (!take(')')) throw unexpected();
    return value;
  }

  function literal(): Numeric {
    const token = tokens[at] ?? '';
    if (!/\d/.test(token)) throw unexpected();
    at++;
    if (token.includes('.')) return Number(token);
    if (/^0+[1-9]/.test(token)) throw new Error(`Write ${token} without its leading zero.`);
    return BigInt(token);
  }

  const value = sum(0);
  if (at < tokens.length) throw unexpected();
  return value;
}

function show(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
  if (Object.is(value, -0)) return '-0.0';
  if (Math.abs(value) >= 1e16) return value.toExponential();
  return Number.isInteger(value) ? `${value}.0` : String(value);
}
