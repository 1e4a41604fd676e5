// Counts the work of an expression in steps, so that it is refused alike on every machine.
// Evaluation is synchronous, which is why one count for the module is enough.

import { type Context, createContext, Script } from 'node:vm';
import { excerpt } from '../../base/text/wording';

const MAX_STEPS = 10_000_000;
const MAX_CHARACTERS = 10_000_000;
const CHARACTERS_IN_A_STEP = 10;
const STEPS_IN_A_COLLECTION = 10;
const MAX_MATCHING_MS = 2000;
const FEW_TRIES = 100_000;
const TRIES_IN_A_STEP = 1000;

/** What the current expression has used, with the `let` values that it drew on. */
let account: { steps: number; matchingMs: number; refusal?: Error };
let nesting = 0;
let sandbox: { context: Context; script: Script } | undefined;

/** All else in this file may only be called from within `work`. */
export function metered<Value>(work: () => Value): Value {
  if (nesting++ === 0) account = { steps: 0, matchingMs: 0 };
  try {
    const value = work();
    // `||`, `exists` and `all` swallow an error once the rest decides the answer.
    if (account.refusal) throw account.refusal;
    return value;
  } catch (thrown) {
    throw account.refusal ?? thrown;
  } finally {
    nesting--;
  }
}

/** Fails the whole expression, whatever it does with the error. */
function refuse(cause: string): never {
  account.refusal ??= new Error(cause);
  throw account.refusal;
}

export function spend(steps: number): void {
  if (account.refusal) throw account.refusal;
  account.steps += steps;
  if (account.steps > MAX_STEPS)
    refuse(`It takes more than ${MAX_STEPS.toLocaleString('en')} steps, which is the limit`);
}

export function checkTextLength(length: number): void {
  if (length > MAX_CHARACTERS) {
    const max = MAX_CHARACTERS.toLocaleString('en');
    refuse(`A text in it is longer than ${max} characters, which is the limit`);
  }
}

export function spendOnText(length: number): void {
  checkTextLength(length);
  spend(length / CHARACTERS_IN_A_STEP);
}

/** For work that goes once along a text or a list. */
export function spendOnLength(value: unknown): void {
  if (typeof value === 'string' || value instanceof Uint8Array) spendOnText(value.length);
  else if (Array.isArray(value)) spend(value.length);
}

/** For a walk over a value. Parts may be shared, so it can be far larger than the work that made it. */
export function spendOnPart(part: unknown): void {
  if (typeof part === 'string' || part instanceof Uint8Array) spendOnText(part.length);
  spend(typeof part === 'object' ? STEPS_IN_A_COLLECTION : 1);
}

export function spendOnWhole(value: unknown): void {
  spendOnPart(value);
  if (typeof value === 'object' && value !== null && !(value instanceof Uint8Array))
    for (const part of Object.values(value)) spendOnWhole(part);
}

/** CEL's `matches`, and a schema's `pattern`. JavaScript's patterns backtrack and cannot be counted, so they are timed. */
export function matches(text: string, source: string, pattern = compiled(source)): boolean {
  const tries = maxTries(source, text.length);
  spend(Math.min(tries, FEW_TRIES) / TRIES_IN_A_STEP);
  return tries <= FEW_TRIES ? pattern.test(text) : withinTime(source, () => pattern.test(text));
}

function compiled(source: string): RegExp {
  try {
    // CEL writes the flag as RE2 does.
    return source.startsWith('(?i)') ? new RegExp(source.slice(4), 'i') : new RegExp(source);
  } catch {
    throw new Error(`Invalid regular expression: ${source}`);
  }
}

/** A generous bound on backtracking, which spares most matches the cost of being watched. */
function maxTries(source: string, length: number): number {
  if (/\)[*+{]/.test(source)) return Number.POSITIVE_INFINITY;
  const count = (marks: RegExp) => source.match(marks)?.length ?? 0;
  return (length + 1) ** (count(/[*+{]/g) + 1) * 2 ** count(/[?|]/g);
}

/** Only a script can be interrupted in the middle of a match. */
export function withinTime(name: string, test: () => boolean): boolean {
  sandbox ??= { context: createContext(), script: new Script('test()') };
  sandbox.context.test = () => {
    const start = performance.now();
    const found = test();
    account.matchingMs += performance.now() - start;
    if (account.matchingMs > MAX_MATCHING_MS) throw new Error('Too slow');
    return found;
  };
  try {
    return sandbox.script.runInContext(sandbox.context, { timeout: MAX_MATCHING_MS });
  } catch {
    return refuse(
      `Matching ${excerpt(name, 60)} takes more than ${MAX_MATCHING_MS / 1000} seconds, which is the limit. A repeat inside a repeat, as in (a+)+, is the usual cause`,
    );
  }
}
