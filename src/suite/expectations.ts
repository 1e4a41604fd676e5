import { error, type Finding, type Location, warning } from '../base/text/finding';
import type { Domain } from '../world/domain';
import { Compiler } from './compiler';
import { type ArgumentMatch, callOf, resolveCall } from './expected-calls';
import { CONVERSATION_NAMES } from './load-rules';
import { type AnswerSpec, answerSchema, DEFAULT_BASIS, type TaskSpec } from './schema/task';
import type { AnswerExpectations, Expectations } from './suite';
import { RUNS_ON } from './yaml/traps';
import { unknownNames, validate } from './yaml/validate';
import type { YamlValue } from './yaml/value';

/** `yaml` is the task's `expect`, or its id if it has none. `answers` are those of its fixed lines. */
export function compileExpectations(
  task: TaskSpec,
  yaml: YamlValue,
  answers: readonly AnswerExpectations[],
  domain: Domain,
  findings: Finding[],
): Expectations {
  const spec = task.expect;
  const calls = (
    key: 'actions' | 'calls' | 'order' | 'never',
    match: ArgumentMatch,
    told = findings,
  ) => spec[key]?.map((call, index) => resolveCall(call, yaml.at(key, index), domain, match, told));
  const compiler = new Compiler(findings, CONVERSATION_NAMES);
  const asserted = spec.asserts?.map((_, index) => yaml.at('asserts', index, 'call')) ?? [];
  findings.push(...unknownNames(asserted, 'function', [...domain.functions.keys()]));
  findings.push(...emptiness(spec, yaml, answers), ...slips(yaml));
  for (const action of yaml.get('actions')?.items() ?? []) {
    const where = action.get('where');
    const message =
      'A call under "actions" is run, so it needs its "args". Put "where" under "calls", "order" or "never".';
    if (where) findings.push(error(where.keyLocation, 'invalid-value', message));
  }

  const plain = plainExpectations(task);
  return {
    ...plain,
    // tau2-bench passes over a reference action that cannot run, and `check` warns of it.
    actions: task.grading ? calls('actions', 'tau2', []) : calls('actions', 'whole'),
    state: (spec.state ?? []).map((condition, index) => ({
      source: condition,
      holds: compiler.condition(yaml.at('state', index)),
    })),
    calls: calls('calls', 'partial') ?? [],
    order: calls('order', 'partial') ?? [],
    never: calls('never', 'partial') ?? [],
    answers,
    onlyKeeps: plain.onlyKeeps && answers.length === 0,
  };
}

/** What the fixed lines of a task's `user` expect, and where that stands. */
export function compileAnswers(user: YamlValue, domain: Domain, findings: Finding[]) {
  const steps = (user.get('script') ?? user.get('opening'))?.items() ?? [];
  const lines = steps.filter((step) => !step.get('tool'));
  const texts = lines.map((step) => String(step.at('said').read({ type: 'string' })).trim());
  const places: Record<string, Location> = {};
  const answers = lines.flatMap((step, index): AnswerExpectations | [] => {
    const yaml = step.get('expect');
    if (!yaml) return [];
    const spec = yaml.kind === 'empty' ? {} : validate(yaml, answerSchema, findings);
    if (!spec) return [];
    const [line, said = ''] = [index + 1, texts[index]];
    const slipped = slips(yaml);
    findings.push(...slipped);
    if (slipped.length === 0 && Object.values(spec).every((list) => list.length === 0)) {
      const message = 'This expects nothing. Add calls, never, says, never_says or judge.';
      findings.push(error(yaml.location, 'no-expectation', message));
    }
    for (const [place, at] of Object.entries(placesOf(yaml))) places[`${place}.line${line}`] = at;
    const calls = (key: 'calls' | 'never') =>
      (spec[key] ?? []).map((written, at) => {
        const call = resolveCall(written, yaml.at(key, at), domain, 'partial', findings);
        const message = `${call.tool} is the customer's tool, so it is no part of the agent's answer.`;
        if (call.by === 'user')
          findings.push(error(yaml.at(key, at).location, 'unknown-tool', message));
        return call;
      });
    const repeats = texts.slice(0, index).filter((text) => text === said).length;
    return { line, said, repeats, ...wordsOf(spec), calls: calls('calls'), never: calls('never') };
  });
  return { answers, places };
}

function wordsOf({ says = [], never_says = [], judge = [] }: AnswerSpec) {
  const alternatives = (entry: string | string[]) => [entry].flat();
  return { says: says.map(alternatives), neverSays: never_says.map(alternatives), judge };
}

/** The expectations that mean the same without the file's text or the domain. */
export function plainExpectations({ expect, grading, reward_basis }: TaskSpec): Expectations {
  const basis = grading && (reward_basis ?? DEFAULT_BASIS);
  return {
    basis,
    actions: expect.actions?.map(callOf),
    actionsDecide: !expect.match,
    state: [],
    asserts: (expect.asserts ?? []).map(({ call, args = {}, is = true }) => ({ call, args, is })),
    calls: [],
    never: [],
    order: [],
    answers: [],
    ...wordsOf(expect),
    ...(expect.agent && { agents: [expect.agent].flat() }),
    transfer: expect.transfer === 'any' ? undefined : expect.transfer,
    mayHandOver: expect.transfer === 'any',
    keeps: expect.keeps ?? [],
    onlyKeeps: Object.keys(expect).join() === 'keeps',
    ...(basis && !basis.includes('NL_ASSERTION') && { judge: [] }),
  };
}

function emptiness(
  spec: TaskSpec['expect'],
  yaml: YamlValue,
  answers: readonly AnswerExpectations[],
): Finding[] {
  const { actions, match, transfer, ...lists } = spec;
  const decides = (actions && !match) || typeof transfer === 'boolean' || answers.length > 0;
  if (!decides && Object.values(lists).every((list) => list.length === 0)) {
    const message =
      'This task expects nothing, so any agent would pass it. Add "expect" with actions, state, calls, says or another key.';
    return [error(yaml.location, 'no-expectation', message)];
  }
  if (!match || lists.state?.length || lists.asserts?.length) return [];
  const message =
    '"match: state" leaves the end state to "state" and "asserts", but this task has neither.';
  return [warning(yaml.at('match').location, 'no-expectation', message)];
}

/** Valid YAML that would quietly ask less than its writer meant. */
function slips(expect: YamlValue): Finding[] {
  return [...expect.entries()].flatMap(([key, value]) => {
    const { kind, typed, location } = value;
    if (kind === 'empty') {
      const advice =
        key === 'actions' ? 'Write [] for an unchanged state.' : 'Fill it in or take it out.';
      return error(value.keyLocation, 'missing-key', `"${key}" has no value. ${advice}`);
    }
    // A lone value stands for a list, so the entries below it would be joined to it.
    if (kind === 'scalar' && /^[^"'|>]/.test(typed) && typed.match(RUNS_ON)) {
      const message =
        'YAML joins these lines into one entry. Give the first a line and a dash of its own, or put the whole text in quotes.';
      return error(location, 'syntax', message);
    }
    if (key !== 'says' && key !== 'never_says') return [];
    const [number] = /(?<=[[ ])\$?\d{1,3}(,\d{3})+(\.\d+)?(?=[\], ])/.exec(typed) ?? [];
    const isSplit = number && value.items().some((item) => item.typed === number.split(',')[0]);
    const message = `Inside [ ], YAML splits ${number} at its comma. Put it in quotes.`;
    return isSplit ? error(location, 'syntax', message) : [];
  });
}

export function placesOf(expect: YamlValue): Record<string, Location> {
  const places: Record<string, Location> = { expect: expect.keyLocation };
  for (const [key, value] of expect.entries()) {
    places[key] = value.location;
    for (const [index, item] of value.items().entries()) places[`${key}.${index}`] = item.location;
  }
  return places;
}
