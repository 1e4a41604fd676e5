import { type Json, showJson } from '../../base/data/json';
import { TOO_DEEP } from '../../base/data/nesting';
import type { Location } from '../../base/text/location';
import { suggestion } from '../../base/text/suggest';
import { excerpt, messageOf, sentence } from '../../base/text/wording';
import { SuiteFault } from '../fault';
import { environmentWith, toJson } from './environment';
import { metered } from './meter';
import { relax } from './relax';

const MAX_CHARACTERS = 20_000;

/** The values of an expression's variables. A getter is only read if the expression needs it. */
export type Scope = Readonly<Record<string, unknown>>;
export type Expression<Value = Json> = (scope: Scope) => Value;

/** Where an expression was written, and which variables it may use there. */
export interface Site {
  location: Location;
  names: readonly string[];
}

/** The result stays a CEL value, so that a date or an int is still one in the next expression. */
export function compileCel(source: string, site: Site): Expression<unknown> {
  const evaluate = guarded(site, `"${excerpt(source, 80)}" is not valid CEL`, () => {
    if (source.length > MAX_CHARACTERS) {
      const max = MAX_CHARACTERS.toLocaleString('en');
      throw new Error(`It is longer than ${max} characters, which is the limit`);
    }
    const environment = environmentWith(site.names);
    const parsed = environment.parse(relax(environment.parse(source).ast));
    const { error } = parsed.check();
    if (error) throw error;
    return parsed;
  });
  const failed = `"${excerpt(source, 80)}" failed`;
  return (scope) => guarded(site, failed, () => evaluate(scope));
}

/** Compiling and evaluating both throw a `SuiteFault` that points at the expression. */
export function compileExpression(source: string, site: Site): Expression {
  const evaluate = compileCel(source, site);
  const failed = `"${excerpt(source, 80)}" failed`;
  return (scope) => guarded(site, failed, () => toJson(evaluate(scope)));
}

export function compileCondition(source: string, site: Site): Expression<boolean> {
  const evaluate = compileExpression(bare(source), site);
  return (scope) => {
    const value = evaluate(scope);
    if (typeof value === 'boolean') return value;
    const gave = excerpt(showJson(value), 60);
    throw new SuiteFault(site.location, `A condition must be true or false, but this is ${gave}.`);
  };
}

/** Conditions are bare CEL, but wrapping one in `${{ }}` is a harmless habit. */
export function bare(source: string): string {
  return /^\s*\$\{\{((?:(?!\$\{\{).)*)\}\}\s*$/s.exec(source)?.[1] ?? source;
}

/** Meters `work`, and makes a fault of the suite from whatever it throws. */
function guarded<T>({ location, names }: Site, lead: string, work: () => T): T {
  try {
    return metered(work);
  } catch (thrown) {
    if (thrown instanceof SuiteFault) throw thrown;
    const cause = causeOf(thrown);
    const [, unknown] = /^Unknown variable: (\w+)/.exec(cause) ?? [];
    const advice = unknown ? ` ${suggestion(unknown, names)}` : '';
    throw new SuiteFault(location, `${lead}. ${sentence(cause)}${advice}`);
  }
}

function causeOf(thrown: unknown): string {
  // The library's later lines draw the rewritten expression, which the user never wrote.
  const [first = ''] = messageOf(thrown).split('\n');
  if (/^(Exceeded maxDepth|Maximum call stack)/.test(first)) return TOO_DEEP;
  return first.replace(/\._(?=(join|matches)\()/, '.');
}
