import { fingerprint } from '../base/data/fingerprint';
import { byPosition, type Finding, isError, movedDown, warning } from '../base/text/finding';
import { listOf } from '../base/text/wording';
import { mentions } from '../base/words/mentions';
import type { EpisodeEvent } from '../events/events';
import { modelsActions } from '../grading/expectations/back-end';
import { checkAssertions, checkGoal, referenceEvents } from '../grading/expectations/goal';
import { handoffsDue } from '../grading/expectations/routing';
import { HIDDEN, needsCalls } from '../grading/own-agent';
import { isFinal, ruleChecker } from '../grading/rules';
import { startOf } from '../grading/scope';
import { lintPrompt } from '../prompt/lint';
import { unfilledVariable } from '../prompt/rules/unfilled-variable';
import { prepareScenario, type Scenario } from '../runner/scenario';
import { type LoadedSuite, linesOf, needsJudge, type Task } from '../suite/suite';
import { isInUse } from '../suite/team';
import type { Side } from '../world/domain';

const LOOKS_BACK = ['messages', 'before', 'precedes'];

/** A task outlives its load only with its settings and its domain, so only the day and the rules can change its check. */
const checked = new WeakMap<Task, { day: string; stamp: string; findings: Finding[] }>();

/** The suite's findings, with those that only running its reference solutions can bring out. */
export async function checkSuite(loaded: LoadedSuite, signal: AbortSignal): Promise<Finding[]> {
  const { suite, tasks } = loaded;
  const found = new Map<string, Finding>();
  const clock = new Date();
  const stamp = fingerprint(suite?.rules.map(({ spec, location }) => [spec, location]));
  for (const { task, moved = 0 } of tasks) {
    if (!suite || !task) continue;
    // With no stated date, a reference solution that works today may fail tomorrow.
    const day = task.spec.now ?? suite.config.now ?? clock.toISOString().slice(0, 10);
    let known = checked.get(task);
    if (known?.day !== day || known.stamp !== stamp) {
      const scenario = await prepareScenario(suite, task, clock, signal);
      known = { day, stamp, findings: await checkScenario(scenario, signal) };
      if (!signal.aborted) checked.set(task, known);
    }
    for (const finding of known.findings) {
      const here = finding.file === task.location.file ? movedDown(finding, moved) : finding;
      // One broken expression in the domain trips many tasks.
      found.set(JSON.stringify(here), here);
    }
  }
  const unfilled = lintPrompt(loaded.prompt, loaded.lint, [unfilledVariable]);
  return [...loaded.findings, ...unfilled, ...found.values()].sort(byPosition);
}

async function checkScenario(scenario: Scenario, signal: AbortSignal): Promise<Finding[]> {
  const { fault, mistakes } = scenario;
  if (fault) return [fault];
  if (mistakes.some(isError)) return mistakes;
  return [
    ...mistakes,
    ...(await contradictions(scenario, signal)),
    ...rulesAgainstReference(scenario),
    ...impossibilities(scenario),
    ...(await passedByIdleAgent(scenario, signal)),
    ...(await badThresholds(scenario, signal)),
    ...needsHiddenCalls(scenario),
  ];
}

/** A Map Task has no reference solution to bring these out, but an empty canvas does as well. */
async function badThresholds(scenario: Scenario, signal: AbortSignal): Promise<Finding[]> {
  const { board, task, start } = scenario;
  if (!board) return [];
  const checks = await checkAssertions(task, start, start.state, signal);
  return checks.flatMap(({ finding }) => finding ?? []);
}

function needsHiddenCalls(scenario: Scenario): Finding[] {
  const { task, suite } = scenario;
  if (suite.config.agent?.calls !== 'hidden') return [];
  const decidable = modelsActions(scenario) || !task.expect.actionsDecide;
  const shown = suite.config.agent.state ? ['state', 'asserts', decidable && 'actions'] : [];
  const keys = Object.keys(task.spec.expect).filter(
    (key) => !['match', 'keeps', ...shown].includes(key) && needsCalls(key),
  );
  const ofLines = Object.keys(task.places).filter((place) => /^(calls|never)\.line/.test(place));
  return [...keys, ...ofLines].map((key) => {
    const place = task.places[key] ?? task.places[`${key}.0`] ?? task.location;
    return warning(place, 'hidden-calls', `${HIDDEN} The task can fail, but never pass.`);
  });
}

/** The reference has no words and need not list its reads, so a rule about either says nothing of it. */
function rulesAgainstReference(scenario: Scenario): Finding[] {
  const { task, suite } = scenario;
  const start = startOf(scenario);
  const rules = suite.rules.filter(
    (rule) =>
      isFinal(rule) &&
      ![rule.when, rule.check].some((one) => LOOKS_BACK.some((name) => one?.names.has(name))),
  );
  if (!task.expect.actions?.length || rules.length === 0) return [];
  const readings = rules.map(ruleChecker({ events: referenceEvents(scenario), start }));
  return readings.flatMap((reading) => {
    // A back end may have what the domain lacks.
    if (reading?.finding && !suite.config.agent?.state)
      return { ...reading.finding, severity: 'warning' as const };
    if (reading?.answer !== 'broken') return [];
    const at = task.places[`actions.${reading.event}`] ?? task.location;
    const message = `The reference solution breaks the rule ${reading.rule}, so an agent that follows it fails.`;
    return warning(at, 'reference-mismatch', message);
  });
}

/** Expectations that no agent could meet. */
function impossibilities({ task, greeting = '', suite }: Scenario): Finding[] {
  const { turns } = suite.config.limits;
  const { transfer, neverSays, answers, agents } = task.expect;
  const told = (place: string, message: string) =>
    warning(task.places[place] ?? task.location, 'impossible', message);
  const canHandOver = task.tools.some(
    ({ info }) => info.effect === 'transfer' && isInUse(info, task.team),
  );
  const noWay = `No chain of hand-offs lets the team make this task's calls in their order${agents ? `, and end with ${listOf(agents, 'or')}` : ''}.`;
  return [
    ...(task.team && !Number.isFinite(handoffsDue(task, []))
      ? [told(agents ? 'agent' : 'expect', noWay)]
      : []),
    ...(transfer && !canHandOver
      ? [told('transfer', 'No tool has "effect: transfer", so no agent can hand over.')]
      : []),
    ...answers.flatMap(({ line }) =>
      line > turns
        ? told(`expect.line${line}`, `This line is never said, since "limits.turns" is ${turns}.`)
        : [],
    ),
    ...neverSays.flatMap((values, index) =>
      values.some((value) => mentions(greeting, value))
        ? told(`never_says.${index}`, "The suite's greeting already says this.")
        : [],
    ),
  ];
}

/** A task should not be passed by an agent that does nothing. */
async function passedByIdleAgent(scenario: Scenario, signal: AbortSignal): Promise<Finding[]> {
  const { task, greeting = '', start, user } = scenario;
  if (task.expect.onlyKeeps) return [];
  const saying = (by: Side, said: string): EpisodeEvent => ({
    type: 'message',
    by,
    said,
    heard: said,
    calls: [],
  });
  const lines = linesOf(user.script ?? user.opening ?? ['Hello']);
  const events = [
    saying('agent', greeting),
    ...lines.flatMap((line) => [saying('user', line), saying('agent', 'Bye')]),
  ];
  const checks = await checkGoal(scenario, events, start.state, signal);
  if (!checks.every(({ holds }) => holds)) return [];
  if (!needsJudge(task.expect)) {
    const message = `An agent that only says "Bye" passes the task "${task.id}". Add something that it must do or say, such as "calls" or "says".`;
    return [warning(task.location, 'idle-agent-passes', message)];
  }
  // In a task of one's own that is plain to see, but not among a hundred imported ones.
  const message = `Only the judge can fail an agent that does nothing in the task "${task.id}".`;
  return task.expect.basis
    ? [{ ...warning(task.location, 'only-judged', message), severity: 'info' }]
    : [];
}

/** Expectations that the reference solution itself does not meet. */
async function contradictions(scenario: Scenario, signal: AbortSignal): Promise<Finding[]> {
  const { task, reference } = scenario;
  if (!task.expect.actions) return [];
  const checks = await checkGoal(scenario, referenceEvents(scenario), reference.state, signal);
  return checks.flatMap(({ place, holds, finding, event }) => {
    // The reference need not list every read, and a condition on `calls` may ask for one.
    const condition = task.expect.state[Number(/^state\.(\d+)/.exec(place)?.[1])];
    const decided = condition
      ? !/\b(?:calls|messages)\b/.test(condition.source)
      : finding ||
        place.startsWith('asserts.') ||
        (/^(never\.|transfer)/.test(place) && event !== undefined);
    // Those are about the back end, which may have what the domain lacks.
    const isElsewhere = scenario.suite.config.agent?.state && /^(state|asserts)\./.test(place);
    if (holds || !decided || isElsewhere) return [];
    const message = 'The reference solution under "actions" does not meet this expectation.';
    return finding ?? warning(task.places[place] ?? task.location, 'reference-mismatch', message);
  });
}
