// How grading compares what was expected with what happened.
import { type CompareRules, type Difference, diff } from '../../base/data/diff';
import { type JsonObject, leaves, type Path } from '../../base/data/json';
import { branches, type JsonSchema, schemaAt } from '../../base/data/json-schema';
import type { Finding } from '../../base/text/finding';
import type { ExpectedCall, Task } from '../../suite/suite';
import { withDefaults, withoutNulls } from '../../world/arguments';
import { type Call, findTool } from '../../world/domain';

/** A task, with its domain's `compare`. */
export interface TaskRules {
  task: Task;
  compare: CompareRules;
}

const DATE_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d(?::?\d\d)?)?$/i;

export function sameTool(a: Call, b: Call): boolean {
  return a.by === b.by && a.tool === b.tool;
}

/** Whether `made` is the call that `wanted` describes. Only the arguments given count. */
export function matches(rules: TaskRules, wanted: ExpectedCall, made: Call): boolean {
  return tryMatch(rules, wanted, made) === true;
}

/** The same, or a finding if the `where` is at fault. */
export function tryMatch(rules: TaskRules, wanted: ExpectedCall, made: Call): boolean | Finding {
  const hasArguments = sameTool(wanted, made) && givenGap(rules, wanted, made).length === 0;
  return hasArguments && (wanted.where?.test(made.args) ?? true);
}

/** Where a call departs from the arguments that `wanted` gives. Paths start at the argument. */
export function givenGap({ task, compare }: TaskRules, wanted: Call, made: Call): Difference[] {
  const gap = argumentGap({ task, compare: { ...compare, partial: true } }, wanted, made);
  return gap.map((found) => ({ ...found, path: found.path.slice(2) }));
}

/** Paths start at `calls`, as those of `compare` do. */
export function argumentGap({ task, compare }: TaskRules, wanted: Call, made: Call): Difference[] {
  const synonyms = (a: string, b: string, path: Path) =>
    sameInstant(a, b) && isDateTime(task, wanted, path.slice(2));
  // Where only some arguments are given, a null among them is meant.
  const schema = parametersOf(task, wanted);
  const argsOf = ({ args }: Call) =>
    compare.partial ? args : withDefaults(schema, withoutNulls(schema, args, true));
  return diff(argsOf(wanted), argsOf(made), { ...compare, synonyms }, ['calls', wanted.tool]);
}

/** The state has no schema, so a text in it is an instant if one of `calls` passed it as one. */
export function stateGap(
  { task, compare }: TaskRules,
  expected: JsonObject,
  actual: JsonObject,
  calls: readonly Call[],
): Difference[] {
  if (task.expect.basis)
    return diff(expected, actual, { ...compare, tolerance: 0, lenient: false });
  const synonyms = (a: string, b: string) =>
    sameInstant(a, b) &&
    calls.some((call) =>
      leaves(call.args).some(
        ([path, text]) => (text === a || text === b) && isDateTime(task, call, path),
      ),
    );
  return diff(expected, actual, { ...compare, synonyms });
}

function parametersOf({ tools }: Task, { by, tool }: Call): JsonSchema {
  return findTool(tools, by, tool)?.info.parameters ?? {};
}

function isDateTime(task: Task, call: Call, path: Path): boolean {
  const schema = schemaAt(parametersOf(task, call), path);
  return branches(schema).some(({ format }) => format === 'date-time');
}

function sameInstant(a: string, b: string): boolean {
  const instant = instantOf(a);
  return instant !== undefined && instant === instantOf(b);
}

/** A time with no zone is no instant, and equals only another with none. */
function instantOf(text: string): string | undefined {
  const [, day, time, fraction = '0', zone] = DATE_TIME.exec(text) ?? [];
  const offset = zone?.replace(/^([+-]\d\d):?(\d\d)?$/, (_, h, m = '00') => `${h}:${m}`) ?? 'Z';
  const ms = day ? Date.parse(`${day}T${time}${offset.toUpperCase()}`) : Number.NaN;
  return Number.isNaN(ms) ? undefined : [ms, Number(`0.${fraction}`), zone === undefined].join();
}
