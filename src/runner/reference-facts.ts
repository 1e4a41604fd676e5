import { groupBy } from '../base/data/collections';
import { child, isObject, type Json, leaves } from '../base/data/json';
import { mentionsIn } from '../base/words/mentions';
import { soundOf } from '../base/words/spoken';
import { tokens } from '../base/words/tokens';
import type { CriticalField, ReferenceFacts } from '../events/events';
import { argumentsOf } from '../metrics/fields/uses';
import { requiredCalls, type Task, withoutExpectations } from '../suite/suite';
import { type Call, findTool } from '../world/domain';

type User = Task['spec']['user'];

/** Words as short as "no" or "1" turn up in any brief by chance. */
const SHORTEST_VALUE = 3;

/** A number with a decimal point or a minus, perhaps with a currency or a unit. */
const SIGNED_OR_DECIMAL = /^\p{Sc}?(?:-\p{Sc}?\d[\d,.]*|[\d,]*\.\d+) ?[\p{L}%]*$/u;

/** `user` is the task's own, with its variables filled in. */
export function referenceFactsOf(
  task: Task,
  user = withoutExpectations(task.spec.user),
): ReferenceFacts {
  const { actions = [], calls } = task.expect;
  const required = requiredCalls(task.expect).filter(
    (call, at, all) =>
      calls.includes(call) || all.findIndex(({ tool }) => tool === call.tool) === at,
  );
  const alsoExpected = required.filter(
    ({ tool }) => !actions.some((action) => action.tool === tool),
  );
  const reference = [...actions, ...alsoExpected];
  const takesATurn = ({ by, tool }: Call) =>
    by === 'user' || findTool(task.tools, by, tool)?.info.confirm;
  return {
    critical: criticalFields(task, user, reference),
    optimalTurns: task.spec.optimal_turns ?? 1 + reference.filter(takesATurn).length,
  };
}

function criticalFields({ spec }: Task, user: User, reference: readonly Call[]): CriticalField[] {
  const passed = reference.flatMap(({ by, tool, args }, step) =>
    by === 'agent' ? argumentsOf(args).map((one) => ({ tool, step, ...one })) : [],
  );
  const fields = spec.critical ? named(spec.critical, user.knows) : derived(passed, user);
  if (fields.length === 0) return [];
  const byForm = groupBy(passed, ({ value }) => formOf(value));
  const usesOf = ({ value }: { value: string }) => byForm.get(formOf(value)) ?? [];
  const critical = new Set(fields.flatMap(usesOf));
  const plain = passed.filter((one) => !critical.has(one));
  return fields.map((field) => ({
    ...field,
    uses: usesOf(field).map((use) => {
      const others = plain
        .filter(({ tool, argument }) => tool === use.tool && argument === use.argument)
        .map(({ value }) => value);
      return { ...use, ...(others.length > 0 && { others }) };
    }),
  }));
}

/** Signs mean nothing in an id, where "#W1" is "W1". In an amount they do: 1.5 is not 15. */
function formOf(value: string): string {
  return (SIGNED_OR_DECIMAL.test(value) ? tokens(value).join(' ') : soundOf(value)) || value;
}

/** A name may stand for a list or a map, and then each value in it is a field. */
function named(names: readonly string[], knows: Json | undefined) {
  return names.flatMap((name, index) =>
    leaves(child(knows, name) ?? null).map(([path, value]) => ({
      name: String(path.findLast((key) => typeof key === 'string') ?? name),
      value: String(value),
      place: `critical.${index}`,
    })),
  );
}

function derived(passed: readonly { argument: string; value: string }[], user: User) {
  const { does_not_know: _, ...told } = user;
  const brief = leaves(told as Json)
    .map(([, value]) => value)
    .join('\n');
  const isInBrief = mentionsIn(brief);
  const known = isObject(user.knows) ? Object.entries(user.knows) : [];
  const fields = new Map<string, string>();
  for (const { argument, value } of passed) {
    const name = known.find(([, fact]) => fact === value)?.[0];
    if (!fields.has(value) && (name || (value.length >= SHORTEST_VALUE && isInBrief(value))))
      fields.set(value, name ?? argument.replace(/.*\./, ''));
  }
  return [...fields].map(([value, name]) => ({ name, value }));
}
