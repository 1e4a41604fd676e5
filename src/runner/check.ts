import type { EpisodeEvent, Result } from '../events/events';
import { checkGoal } from '../metrics/goal';
import type { LoadedSuite } from '../suite/suite';
import { type Finding, warning } from '../text/finding';
import { byPosition } from '../text/location';
import { findTool } from '../world/domain';
import { prepare, type Scenario } from './scenario';

/** The suite's findings, with those that only running its reference solutions can bring out. */
export async function checkSuite(loaded: LoadedSuite, signal: AbortSignal): Promise<Finding[]> {
  const { suite, tasks } = loaded;
  const found = new Map<string, Finding>();
  const clock = new Date();
  for (const { task } of tasks) {
    if (!suite || !task) continue;
    for (const finding of checkScenario(await prepare(suite, task, clock, signal))) {
      // One broken expression in the domain trips many tasks.
      found.set(JSON.stringify(finding), finding);
    }
  }
  return [...loaded.findings, ...found.values()].sort(byPosition);
}

function checkScenario(scenario: Scenario): Finding[] {
  const broken = scenario.fault ?? scenario.mistake;
  if (broken) return [broken];
  const { task } = scenario;
  const findings = contradictions(scenario);
  if (passesIdle(scenario)) {
    const message = `An agent that only says "Bye" passes ${task.id}. Add something that it must do or say, such as "calls" or "says".`;
    findings.push(warning(task.location, 'idle-agent-passes', message));
  }
  return findings;
}

function passesIdle(scenario: Scenario): boolean {
  const lines = [scenario.greeting ?? '', 'Bye'];
  const events = lines.map(
    (said): EpisodeEvent => ({ type: 'message', by: 'agent', said, heard: said, calls: [] }),
  );
  const checks = checkGoal(scenario, events, scenario.start.state);
  return scenario.task.expect.judge.length === 0 && checks.every(({ holds }) => holds);
}

/** Expectations that the reference solution itself does not meet. */
function contradictions(scenario: Scenario): Finding[] {
  const { task, reference } = scenario;
  if (!task.expect.actions) return [];
  const events = reference.results.map(
    (result): Result => ({
      type: 'result',
      id: '',
      ...result,
      effect: findTool(task.tools, result.by, result.tool)?.info.effect,
    }),
  );
  return checkGoal(scenario, events, reference.state).flatMap(
    ({ place, holds, finding, event }) => {
      // The reference need not list every read, and a condition on `calls` may ask for one.
      const condition = task.expect.state[Number(/^state\.(\d+)/.exec(place)?.[1])];
      const decided = condition
        ? !/\bcalls\b/.test(condition.source)
        : /^(never\.|transfer)/.test(place) && event !== undefined;
      if (holds || !decided) return [];
      const message = 'The reference solution under "actions" does not meet this expectation.';
      return finding ?? warning(task.places[place] ?? task.location, 'reference-mismatch', message);
    },
  );
}
