// Plays a comparison's doubtful tasks again. Nothing is stored: trials that were picked for their
// failures would skew every result that counted them, and `last` stays the run that was compared.

import { fingerprint } from '../../base/data/fingerprint';
import { secrets } from '../../base/text/secrets';
import { SetupError } from '../../base/text/setup-error';
import { listOf } from '../../base/text/wording';
import type { RunEvent, RunHeader } from '../../events/events';
import { isOfTasks } from '../../events/run';
import type { Comparison } from '../../metrics/compare/comparison';
import { type Compared, sharedBy } from '../../metrics/compare/differences';
import { MIN_FRESH } from '../../metrics/compare/falls';
import { type Fresh, keyOf, ROUNDS, toConfirm, toConfirmFurther } from '../../metrics/compare/gate';
import type { Both } from '../../metrics/compare/pairs';
import { gatedPairs, isExact } from '../../metrics/compare/regressions';
import { Ledger } from '../../metrics/ledger';
import type { Digest, Summary } from '../../metrics/summary';
import { cellOf, taskOf } from '../../metrics/totals';
import type { Access } from '../../models/access';
import { type ModelChoice, withFlagsOf } from '../../models/endpoints';
import { Traffic } from '../../models/traffic';
import { fingerprintOf } from '../../runner/header';
import { checkBudget, modelsFor } from '../../runner/models';
import { conditionOf, type Plan, planRun } from '../../runner/plan';
import { runPlan } from '../../runner/run';
import type { OnEvent } from '../../store/run-writer';
import { locateSuite, openSuite } from '../locate';

export interface ConfirmRequest {
  access: Access;
  maxCalls?: number;
  maxCost?: number;
  concurrency?: number;
  onEvent?: OnEvent;
}

/** Only the second run is played again, since the first may be a baseline file, or of code that is gone. */
export async function confirmDoubts(
  dir: string,
  sides: Both<Compared>,
  request: ConfirmRequest,
): Promise<{ fresh: Fresh; confirmation: Comparison['confirmation'] }> {
  const { header, episodes: played } = sides.after;
  const [pairs, exact] = [gatedPairs(sides, sharedBy(sides).pairs), isExact(sides)];
  const fresh = new Map<string, Summary[]>();
  const first = toConfirm(pairs, exact);
  const digests = first.flatMap(({ after: [one] }) => one?.digest ?? []);
  const tasks = [...new Set(digests.map(taskOf))];
  if (tasks.length === 0) return { fresh, confirmation: { tasks, episodes: 0, calls: 0 } };

  const access = { ...request.access, overrides: withFlagsOf(header, request.access.overrides) };
  const plan = await planAgain(dir, header, digests, access);
  const { sweep, prices } = plan.suite.config;
  const { maxCalls = sweep?.max_calls, maxCost = sweep?.max_cost, concurrency } = request;
  checkBudget({ maxCost, prices }, modelsFor(plan, access.overrides), plan);
  const traffic = new Traffic({ maxCalls, maxCost, prices }, access.notify);
  const firstTrial = played.reduce((next, { digest }) => Math.max(next, digest.trial + 1), 0);
  let [cells, done, episodes] = [first, 0, 0];
  let stopped: string | undefined;
  for (const total of ROUNDS) {
    const keys = new Set(cells.map(keyOf));
    const round = plan.episodes
      .filter((planned) => keys.has(cellOf(conditionOf(planned))))
      .map((planned) => ({ ...planned, trial: firstTrial + done, trials: total - done }));
    let ledger: Ledger | undefined;
    let problem = '';
    const emit = (told: RunEvent) => {
      const event = secrets.hide(told);
      if (event.type === 'run') ledger = new Ledger(event);
      const summary = ledger?.add(event, 0, 0);
      request.onEvent?.(event, summary);
      if (!summary) return;
      const { digest, outcome } = summary;
      // One that was cut short could have failed by then, but not passed.
      if (digest.verdict === 'ungraded' || digest.cutOff) problem = outcome.reason ?? '';
      else fresh.set(cellOf(digest), [...(fresh.get(cellOf(digest)) ?? []), summary]);
      if (digest.cutOff !== 'stop') episodes++;
    };
    await runPlan({ ...plan, episodes: round }, { ...access, traffic, concurrency, emit });
    // Episodes end in any order, which must not decide anything.
    for (const own of fresh.values()) own.sort((a, b) => a.digest.trial - b.digest.trial);
    const isUngraded = [...keys].some((key) => (fresh.get(key)?.length ?? 0) < MIN_FRESH);
    stopped = traffic.meter.whyStopped(access.signal);
    if (isUngraded) stopped ??= `Too few of the trials could be graded. ${problem}`.trim();
    [cells, done] = [toConfirmFurther(pairs, exact, fresh), total];
    if (stopped || cells.length === 0) break;
  }
  return { fresh, confirmation: { tasks, episodes, calls: traffic.meter.calls, stopped } };
}

/** The cells of these episodes, if the suite and its models are still what the run had. */
async function planAgain(
  dir: string,
  header: RunHeader,
  digests: readonly Digest[],
  access: Access,
): Promise<Plan> {
  const refusal = (cause: string) =>
    new SetupError(`The doubtful tasks of run ${header.id} cannot be played again: ${cause}`);
  const changed = (what: string) =>
    refusal(`${what} changed since. Play the suite again, and compare that run.`);
  if (!isOfTasks(header)) throw refusal("it is no run or sweep of the suite's tasks.");
  const loaded = await openSuite(locateSuite(dir).dir, access);
  const cells = digests.map(({ persona, modality, injection, ...one }) => ({
    task: taskOf(one),
    persona,
    modality,
    injection,
  }));
  const tasks = [...new Set(cells.map(({ task }) => task))];
  const gone = tasks.filter((id) => !loaded.tasks.some((one) => one.id === id));
  if (gone.length > 0) throw changed(`the suite no longer has ${listOf(gone, 'and')}, so it has`);
  const clock = new Date(header.sweep?.clock ?? header.startedAt);
  const plan = await planRun(loaded, { tasks, cells }, access.signal, clock);
  const today = new Map(plan.episodes.map((one) => [cellOf(conditionOf(one)), fingerprintOf(one)]));
  if (digests.some((digest) => today.get(cellOf(digest)) !== digest.fingerprint))
    throw changed('the prompt, the settings, the domain or the task has');

  const traitsOf = (models: ModelChoice | readonly ModelChoice[] = []) =>
    fingerprint(
      [models].flat().map((one) => (typeof one === 'object' ? [one.name, one.parameters] : one)),
    );
  const models = { judges: undefined, ...modelsFor(plan, access.overrides) };
  const roles = Object.keys(models) as (keyof typeof models)[];
  const other = roles.find((role) => traitsOf(models[role]) !== traitsOf(header.models[role]));
  if (other) throw refusal(`it had another model as its ${other}. Name the same one, or none.`);
  return { ...plan, seed: header.seed };
}
