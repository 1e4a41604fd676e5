import type { ASTNode, Environment } from '@marcbachmann/cel-js';
import { matches } from './matches';
import { spend, spendOnLength, spendOnText, spendOnWhole } from './meter';

const STEPS_IN_AN_ERROR = 100;

/** The calls that `relax` puts into an expression so that its work is counted. */
export function addMetering(cel: Environment): void {
  const watch = (signature: string, charge: (value: unknown, weight: number) => void) =>
    addWrapper(cel, signature, (evaluate, weight) => {
      const value = evaluate();
      charge(value, weight);
      return value;
    });

  // An error that is swallowed costs far more time than the step that raised it.
  addWrapper(cel, '_tried(ast): dyn', (evaluate) => {
    try {
      return evaluate();
    } catch (thrown) {
      spend(STEPS_IN_AN_ERROR);
      throw thrown;
    }
  });
  watch('_looped(ast, ast): dyn', (range, weight) => {
    const rounds = Array.isArray(range) ? range.length : Object.keys(range ?? {}).length;
    spend(rounds * weight);
  });
  watch('_read(ast): dyn', (value) =>
    Array.isArray(value) ? spendOnWhole(value) : spendOnLength(value),
  );
  watch('_sized(ast): dyn', (value) => {
    if (!Array.isArray(value)) spendOnLength(value);
  });
  cel.registerFunction('string._matches(string): bool', matches);
  cel.registerFunction('list<string>._join(string): string', join);
}

/** A macro keeps the type of what it wraps, and costs no look-up among overloads. */
function addWrapper(
  cel: Environment,
  signature: string,
  around: (evaluate: () => unknown, weight: number) => unknown,
): void {
  cel.registerFunction(signature, ({ args: [inner, weight] }: { args: [ASTNode, ASTNode?] }) => ({
    async: false,
    typeCheck: (checker: Checker, _: unknown, context: unknown) => checker.check(inner, context),
    evaluate: (evaluator: Evaluator, _: unknown, context: unknown) =>
      around(() => evaluator.run(inner, context), Number(weight?.args)),
  }));
}

interface Checker {
  check(node: ASTNode, context: unknown): unknown;
}

interface Evaluator {
  run(node: ASTNode, context: unknown): unknown;
}

function join(parts: unknown[], separator: string): string {
  let length = 0;
  for (const part of parts) {
    if (typeof part !== 'string') throw new Error('Only a list of texts can be joined');
    length += part.length + separator.length;
  }
  spendOnText(length);
  return parts.join(separator);
}
