import { asText, type Json, type JsonObject, leaves, listIn } from '../../base/data/json';
import { propertiesOf } from '../../base/data/json-schema';
import { listOf } from '../../base/text/wording';
import { checkGoal } from '../../grading/expectations/goal';
import { callsBeforeIdentity } from '../../grading/identity';
import { prepareScenario, type Scenario } from '../../runner/scenario';
import { type Call, findTool, isWrite } from '../../world/domain';
import { update } from '../../world/state';
import { checkSuite } from '../check';
import { mapIn, picked, withLine } from './drafter';
import { exactArguments, isExactValue, solvedBy } from './expectations';
import { FILES, fileOf, listLines } from './files';
import type { Draft, Setting } from './setting';
import { tryCalls } from './trials';

const KEYS = {
  task: ['id', 'sentence', 'description', 'user', 'setup', 'mocks', 'expect'],
  user: ['goal', 'knows', 'does_not_know', 'instructions'],
  expect: ['keeps', 'actions', 'says', 'transfer', 'judge'],
};

/** Loads and checks a drafted task, unless it has problems already. `rules` are the ids that it may keep. */
export async function vetTask(draft: Draft, setting: Setting, rules: string[], known: string[]) {
  const { id, sentence, written } = draft;
  const { loaded, suite, now, signedIn } = setting;
  const keeps = draft.keeps();
  const expect = { ...(keeps.length > 0 && { keeps }), ...fairExpectations(written.expect) };
  const spec = {
    id,
    ...(sentence && { quote: sentence.quote }),
    generated: true,
    tags: ['drafted'],
    ...(now && { now }),
    ...(signedIn && !keeps.includes('before-identity') && { identified: true }),
    ...picked(written, ['user', 'setup', 'mocks']),
    expect,
  };
  const infos = suite.domain.tools.map(({ info }) => info);
  const inForce = [
    ...rules,
    'false-claim',
    infos.some(({ confirm }) => confirm) && 'unconfirmed-action',
    (suite.domain.statedIds || infos.some(({ identifies }) => identifies)) && 'before-identity',
  ];
  const unknownKeys = (value: Json | undefined, keys: readonly string[]) =>
    Object.keys(mapIn(value)).filter((key) => !keys.includes(key));
  const problems = [
    ...known,
    ...[
      ...unknownKeys(written, KEYS.task),
      ...unknownKeys(written.user, KEYS.user),
      ...unknownKeys(written.expect, KEYS.expect),
    ].map((key) => `A draft cannot have the key "${key}".`),
    ...keeps.flatMap((rule) => (inForce.includes(rule) ? [] : `No rule "${rule}" is in force.`)),
  ];
  if (problems.length > 0) return { spec, problems };

  // The suite does not have the drafted rules yet.
  const tried = { ...spec, expect: { ...expect, ...(expect.keeps && { keeps: ['false-claim'] }) } };
  const text = fileOf(listLines('tasks', [tried]));
  const tasks = suite.readTasks(FILES.drafts, text);
  const { signal } = new AbortController();
  const findings = tasks.flatMap((entry) => entry.findings);
  const found = await checkSuite({ ...loaded, prompt: [], tasks, findings }, signal);
  const [{ task } = {}] = tasks;
  if (!task || found.length > 0) {
    const told = found.map((one) =>
      one.file === FILES.drafts ? withLine(one, text) : one.message,
    );
    return { spec, problems: told };
  }
  if (!task.expect.actions) return { spec, problems };

  const scenario = await prepareScenario(suite, task, new Date(), signal);
  const { start, safety } = scenario;
  const { events } = await tryCalls(start, task.expect.actions);
  if (safety.identity && !safety.statedIds && callsBeforeIdentity(events).length > 0)
    problems.push('Its "actions" use a tool that is not public before one that identifies.');
  return {
    spec: { ...spec, expect: { ...expect, ...(await withoutWording(scenario, signal)) } },
    problems,
    reference: { events, start },
  };
}

/** Only exact values are compared to the letter, and a refusal is left to the rules, which allow a hand-over. */
function fairExpectations(written: Json | undefined): JsonObject {
  const { actions, says, judge, transfer } = mapIn(written);
  const isExact = (entry: Json) => listIn(entry).map(asText).every(isExactValue);
  const statements = listIn(says)
    .filter((entry) => !isExact(entry))
    .map((entry) => listIn(entry).map((value) => `"${asText(value)}"`))
    .map((values) => `The agent conveys ${listOf(values, 'or')}, in these or any other words.`);
  const lists = Object.entries({
    actions: listIn(actions),
    says: listIn(says).filter(isExact),
    judge: [...listIn(judge), ...statements],
  });
  return {
    ...Object.fromEntries(lists.filter(([, list]) => list.length > 0)),
    ...(transfer === true && { transfer }),
  };
}

/** If an agent would fail for wording an argument in its own way, the calls decide in place of the end state. */
async function withoutWording(scenario: Scenario, signal: AbortSignal) {
  const { start, task } = scenario;
  const { actions = [] } = task.expect;
  const infoOf = ({ tool }: Call) => findTool(task.tools, 'agent', tool)?.info;
  const schemaOf = (call: Call) => (infoOf(call)?.parameters ?? {}) as JsonObject;
  const writes = actions.filter((call) => isWrite(infoOf(call)));
  const reworded = writes.flatMap((call) =>
    rewordings(call, schemaOf(call)).map((other) => actions.with(actions.indexOf(call), other)),
  );
  for (const calls of reworded) {
    const { events, world, fault } = await tryCalls(start, calls);
    if (fault || events.some(({ ok }) => !ok)) continue;
    const checks = await checkGoal(scenario, events, world.state, signal);
    if (!checks.some(({ place, holds }) => place === 'actions' && holds === false)) continue;
    const shown = (all: readonly Call[]) => all.map(({ tool, args }) => ({ name: tool, args }));
    return {
      ...solvedBy(shown(actions), shown(writes)),
      calls: writes.map((one) => ({
        tool: one.tool,
        args: exactArguments(one.args, schemaOf(one)),
      })),
    };
  }
  return undefined;
}

/** The call with other words in each argument of free text, also in one that it leaves out. */
function rewordings(call: Call, schema: JsonObject): Call[] {
  const unused = [...propertiesOf(schema).keys()].map((name) => [name, 'some words']);
  const args: JsonObject = { ...Object.fromEntries(unused), ...call.args };
  const exact = exactArguments(args, schema);
  return leaves(args).flatMap(([path, text]) => {
    const [name = ''] = path;
    if (name in exact || typeof text !== 'string' || !/\p{L}{2}/u.test(text)) return [];
    return { ...call, args: update(call.args, path, () => `${text} and so on`) };
  });
}
