import { defuse, type Remedy } from './defuse';
import { firstOfEach, type Statement } from './meaning/statements';
import { locate } from './reading/sentences';
import type { Report } from './rule';

/** One report for each unsafe sentence, on the words that make it so. */
export function reportBreaches(
  breaches: readonly Statement[],
  message: string,
  remedy: Remedy,
): Report[] {
  return firstOfEach(breaches).map((breach, _, all) => ({
    at: locate(breach.sentence, breach.span),
    message,
    fix: defuse(breach, remedy, all.length === 1),
  }));
}
