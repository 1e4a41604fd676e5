import { type Context, createContext, Script } from 'node:vm';
import { excerpt } from '../../base/text/wording';
import { refuse, spend, spendOnMatching } from './meter';

const MAX_MS = 2000;
const FEW_TRIES = 100_000;
const TRIES_IN_A_STEP = 1000;

let sandbox: { context: Context; script: Script } | undefined;

/** CEL's `matches`, and a schema's `pattern`. JavaScript's patterns backtrack and cannot be counted, so they are timed. */
export function matches(text: string, source: string, pattern = compiled(source)): boolean {
  const tries = mostTries(source, text.length);
  spend(Math.min(tries, FEW_TRIES) / TRIES_IN_A_STEP);
  return tries <= FEW_TRIES ? pattern.test(text) : withinTime(source, () => pattern.test(text));
}

function compiled(source: string): RegExp {
  try {
    return new RegExp(source);
  } catch {
    throw new Error(`Invalid regular expression: ${source}`);
  }
}

/** A generous bound on backtracking, which spares most matches the cost of being watched. */
function mostTries(source: string, length: number): number {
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
    if (spendOnMatching(performance.now() - start) > MAX_MS) throw new Error('Too slow');
    return found;
  };
  try {
    return sandbox.script.runInContext(sandbox.context, { timeout: MAX_MS });
  } catch {
    return refuse(
      `Matching ${excerpt(name, 60)} takes more than ${MAX_MS / 1000} seconds, which is the limit. A repeat inside a repeat, as in (a+)+, is the usual cause`,
    );
  }
}
