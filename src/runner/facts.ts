import { isObject, type Json, type JsonObject, leaves } from '../base/data/json';
import { inWords } from '../base/text/wording';
import { mentions, mentionsIn } from '../base/words/mentions';
import { linesOf, requiredCalls } from '../suite/suite';
import type { Call } from '../world/domain';
import type { Scenario } from './scenario';

/** Something that the customer knows and the agent may need. */
export interface Fact {
  label: string;
  value: string;
}

/** The named values of `knows`, and the reference's arguments that stand in the customer's brief. */
export function factsOf(
  { user, task }: Scenario,
  calls: readonly Call[] = [...(task.expect.actions ?? []), ...requiredCalls(task.expect)],
): Fact[] {
  const named = isObject(user.knows) ? labelled(user.knows) : [];
  const brief = [
    user.goal,
    user.instructions,
    linesOf(user.opening),
    isObject(user.knows) ? [] : user.knows,
  ]
    .flat()
    .join('\n');
  const script = linesOf(user.script).join('\n');
  const used = calls
    .filter(({ by }) => by === 'agent')
    .flatMap(({ args }) => labelled(args))
    // A script cannot be asked, so only a code in it is worth waiting for.
    .filter(({ value }) =>
      user.script
        ? isCode(value) && mentions(script, value)
        : value.length > 2 && mentions(brief, value),
    );
  return [...named, ...used].filter(
    (fact, index, all) =>
      index < named.length || all.findIndex(({ value }) => value === fact.value) === index,
  );
}

export function factsAskedIn(typed: string, facts: readonly Fact[]): Fact[] {
  const isNamed = mentionsIn(typed.replace(/\be-mail/gi, 'email'));
  const whole = facts.filter(({ label }) => isNamed(label));
  const head = ({ label }: Fact) => label.replace(/ (?:ids?|number|code)$/, '');
  return whole.length > 0 ? whole : facts.filter((fact) => isNamed(head(fact)));
}

/** The customer's facts that stand in these arguments. */
export function factsIn(args: JsonObject, facts: readonly Fact[]): Fact[] {
  const needed = labelled(args).map(({ value }) => value.toLowerCase());
  return facts.filter(({ value }) => needed.includes(value.toLowerCase()));
}

export function labelled(values: Json): Fact[] {
  return leaves(values).map(([path, value]) => ({
    label: inWords(path.findLast((key) => typeof key === 'string') ?? 'value'),
    value: String(value),
  }));
}

export function isCode(value: string): boolean {
  return value.length > 3 && /[\d@]/.test(value);
}
