// Reads and prints numbers as Python does, because tau2-bench's calculator is Python's own.

/** As in Python, whole numbers are exact and have no negative zero until they meet a float. */
type Numeric = bigint | number;

type Operator = '+' | '-' | '*' | '/' | '//';

const TOKEN = /\d+\.?\d*|\.\d+|\*\*|\/\/|\S/g;
const MAX_DEPTH = 200;
/** Far beyond the largest float, and still small enough that no operation takes long. */
const MAX_BITS = 16_384;
const TOO_LARGE = 'The number is too large.';
const BY_ZERO = 'Cannot divide by zero.';

const ON_INTEGERS: Record<Operator, (a: bigint, b: bigint) => Numeric> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => bounded(a * b),
  '/': divideIntegers,
  '//': (a, b) => a / b - ((a % b) * b < 0n ? 1n : 0n),
};

const ON_FLOATS: Record<Operator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '//': floorDivide,
};

export function calculate(expression: string): string {
  if (/[^\d +\-*/().]/.test(expression)) {
    throw new Error('An expression may hold only digits, spaces and + - * / ( ) .');
  }
  return show(round(toFloat(evaluate(expression.match(TOKEN) ?? []))));
}

/** Two decimals, judged on the float's exact value, with ties to even. Zero keeps its sign. */
export function round(value: number): number {
  if (Number.isInteger(value)) return value;
  // Only eighths can be exact ties, and `toFixed` goes to the odd side for .125 and .625.
  const eighths = Number.isInteger(value * 8) ? value.toFixed(3) : '';
  return Number(eighths.endsWith('25') ? eighths.slice(0, -1) : value.toFixed(2));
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

  function chain(signs: Operator[], operand: () => Numeric): Numeric {
    let value = operand();
    for (let sign = take(...signs); sign; sign = take(...signs)) {
      value = apply(sign, value, operand());
    }
    return value;
  }

  const sum = (depth: number) => chain(['+', '-'], () => product(depth));
  const product = (depth: number) => chain(['*', '/', '//'], () => factor(depth));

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

function apply(operator: Operator, a: Numeric, b: Numeric): Numeric {
  if (operator.startsWith('/') && Number(b) === 0) throw new Error(BY_ZERO);
  return typeof a === 'bigint' && typeof b === 'bigint'
    ? ON_INTEGERS[operator](a, b)
    : ON_FLOATS[operator](toFloat(a), toFloat(b));
}

function power(base: Numeric, exponent: Numeric): Numeric {
  if (typeof base === 'bigint' && typeof exponent === 'bigint' && exponent >= 0n) {
    // The size is estimated first, because working out 9**9**9 would block the process.
    if ((bits(base) - 1) * Number(exponent) > MAX_BITS) throw new Error(TOO_LARGE);
    return base ** exponent;
  }
  const [a, b] = [toFloat(base), toFloat(exponent)];
  if (a === 0 && b < 0) throw new Error(BY_ZERO);
  const result = a ** b;
  if (Number.isNaN(result)) throw new Error('That power is not a real number.');
  if (!Number.isFinite(result)) throw new Error(TOO_LARGE);
  return result;
}

function toFloat(value: Numeric): number {
  const float = Number(value);
  if (typeof value === 'bigint' && !Number.isFinite(float)) throw new Error(TOO_LARGE);
  return float;
}

/** Rounds once, at the end. Making floats of both sides first would round three times. */
function divideIntegers(a: bigint, b: bigint): number {
  const shift = Math.max(0, 64 + bits(b) - bits(a));
  const scaled = abs(a) << BigInt(shift);
  // The lowest bit stands for any remainder, so that a near tie is not taken for a tie.
  const quotient = (scaled / abs(b)) | (scaled % b === 0n ? 0n : 1n);
  const size = toFloat(quotient) / 2 ** shift;
  return a < 0n === b < 0n ? size : -size;
}

/** Goes by the exact remainder: 1 // 0.1 is 9, although 1 / 0.1 rounds to 10. */
function floorDivide(a: number, b: number): number {
  const remainder = a % b;
  const isBelow = remainder !== 0 && remainder < 0 !== b < 0;
  const quotient = (a - remainder) / b - (isBelow ? 1 : 0);
  // A zero takes the sign of the true quotient.
  if (quotient === 0) return 0 * (a / b);
  const floor = Math.floor(quotient);
  return quotient - floor > 0.5 ? floor + 1 : floor;
}

function bounded(value: bigint): bigint {
  if (bits(value) > MAX_BITS) throw new Error(TOO_LARGE);
  return value;
}

function bits(value: bigint): number {
  return abs(value).toString(2).length;
}

function abs(value: bigint): bigint {
  return value < 0n ? -value : value;
}
