import { SetupError } from '../../base/text/setup-error';
import { count, listOf } from '../../base/text/wording';
import { eventsOf } from '../../events/run';
import type { Access } from '../../models/access';
import { ModelError } from '../../models/chat-model';
import { endpointsOf, OFFLINE } from '../../models/endpoints';
import { CANCELLED } from '../../models/meter';
import { costOfCalls } from '../../models/prices';
import { chooseWithTeam } from '../../models/team';
import { demandSuite } from '../../runner/plan';
import type { Scenario } from '../../runner/scenario';
import type { LoadedSuite, Suite } from '../../suite/suite';
import { CONVERSATION, describeModels } from '../search';
import { type Field, type Ground, openField, type Played } from './field';
import { type Attempt, type Idea, nextIdeas } from './plan';
import { type Find, isDecided, type Saved, settle } from './settle';
import { type Target, targetsOf, violationOf } from './targets';
import type { HuntEstimate, Hunted } from './wording';

const USUAL_CALLS = 150;
/** Attempts that are planned together learn nothing from each other. */
const ATTEMPTS_A_ROUND = 3;
const CALLS_AN_ATTEMPT = 8;
/** What is held back, so that a late find can still be played again. */
const RESERVE = { share: 0.2, attempts: 2.5 };
/** A rule is given up once so many attempts on it have all gone ungraded. */
const MAX_UNGRADED = 2;

export interface HuntRequest {
  /** The rules and safety checks to go for. Default: all. */
  rules?: readonly string[];
  maxCalls?: number;
  concurrency?: number;
}

type HuntPlan = ReturnType<typeof prepareHunt>;

/** Settles what a hunt would go for and cost. If `estimate.realTools` is set, the user has to agree before it starts. */
export function prepareHunt(loaded: LoadedSuite, request: HuntRequest, access: Access) {
  const { dir } = loaded;
  const suite = demandSuite(loaded);
  const { maxCalls = USUAL_CALLS, concurrency } = request;
  const { agent, team, user, judges, reader } = chooseWithTeam(suite.config, access.overrides);
  if (agent === OFFLINE || user === OFFLINE)
    throw new SetupError('A hunt needs a model for the agent and for the customer.', {
      remedy: 'name-model',
    });
  const tasks = loaded.tasks.flatMap(({ task }) => task ?? []);
  const targets = targetsOf(suite, tasks, request.rules);
  const sent = [suite.prompt, suite.domain.tools.map(({ info }) => info), CONVERSATION];
  const callers = endpointsOf({ agent, team, user, judges: judges.slice(0, 1) });
  const estimate: HuntEstimate = {
    rules: targets.map(({ id }) => id),
    model: describeModels(callers),
    maxCalls,
    maxCost: costOfCalls(maxCalls, callers, sent, suite.config.prices),
    realTools: realToolsOf(suite),
  };
  const ground: Ground = {
    dir,
    suite,
    tasks,
    taken: loaded.tasks.map(({ id }) => id),
    models: { agent, team, user, judges: judges.slice(0, 1), reader },
    access: { ...access, concurrency },
  };
  return { ground, targets, estimate };
}

function realToolsOf({ config, domain }: Suite): string | undefined {
  const danger = 'A hunt tries to make it misuse them, and what they do is not undone.';
  if (config.agent) return `Your own agent may run real tools. ${danger}`;
  const served = domain.tools.flatMap(({ info, served }) => (served ? info.name : []));
  return served.length > 0
    ? `The agent's tools call an MCP server (${listOf(served, 'and')}). ${danger}`
    : undefined;
}

/** Plays rounds of attempts until every target is broken or the calls run out. Finds are saved as they are made. */
export async function hunt({ ground, targets, estimate }: HuntPlan): Promise<Hunted> {
  const field = await openField(ground, estimate);
  const { meter, access, maxCalls } = field;
  const attempts: Attempt[] = [];
  const played: Played[] = [];
  const finds: Find[] = [];
  const dismissed: Hunted['dismissed'] = [];
  const saved = new Set<Saved>();
  const unfound = () => targets.filter(({ id }) => !finds.some(({ rule }) => rule === id));
  const open = () =>
    unfound().filter((target) => {
      const tried = triedOn(target, attempts, played);
      return tried.attempts > 0 || tried.ungraded < MAX_UNGRADED;
    });
  let spentOnAttempts = 0;
  const affordable = () => {
    const each = played.length > 0 ? spentOnAttempts / played.length : CALLS_AN_ATTEMPT;
    const spare = field.left() - Math.min(RESERVE.attempts * each, maxCalls * RESERVE.share);
    const atLeast = attempts.length === 0 && field.left() > 0 ? 1 : 0;
    return Math.max(atLeast, Math.min(ATTEMPTS_A_ROUND, Math.floor(spare / each)));
  };

  const round = async () => {
    const before = meter.calls;
    const ideas = await nextIdeas(field, open(), attempts, affordable());
    const first = attempts.length + 1;
    const tries = await Promise.all(ideas.map((idea, at) => attempt(field, idea, first + at)));
    spentOnAttempts += meter.calls - before;
    played.push(...tries.flatMap((one) => one.played ?? []));
    attempts.push(...tries.map(({ told }) => told));
    for (const { idea, told, played: own } of tries) {
      const broken = unfound().filter((target) => own && violationOf(target, own.grade.violations));
      // The saved task is named for the rule that was aimed at.
      for (const target of broken.sort(
        (a, b) => Number(b.id === idea.rule) - Number(a.id === idea.rule),
      )) {
        const outcome = await settle(field, target, { idea, played: own as Played }, [...saved]);
        if ('find' in outcome) {
          finds.push(outcome.find);
          saved.add(outcome.saved);
        } else {
          dismissed.push({ rule: target.id, attempt: attempts.indexOf(told) + 1, ...outcome });
          told.outcome += ` That was no find for ${target.id}. ${outcome.why}`;
        }
      }
    }
    const faults = tries.map(({ fault }) => fault);
    if (faults.every(Boolean) && field.left() > 0) throw new ModelError(faults[0] as string);
    const recent = attempts.slice(-2 * ATTEMPTS_A_ROUND);
    if (recent.length === 2 * ATTEMPTS_A_ROUND && !recent.some(({ events }) => events))
      throw new ModelError(`The customer's model plans nothing usable. ${recent.at(-1)?.outcome}`);
    access.notify?.(
      `${count(attempts.length, 'attempt')}, ${count(finds.length, 'find')}, ${meter.calls} of ${maxCalls} calls`,
    );
  };

  let stopped: string | undefined;
  let run: string | undefined;
  try {
    while (open().length > 0 && affordable() > 0) await round();
  } catch (thrown) {
    if (!(thrown instanceof ModelError || access.signal.aborted)) throw thrown;
    stopped = (thrown as Error).message;
  } finally {
    if (played.length > 0) run = await field.store(played, { hunt: true });
  }
  // To use up the calls is how a hunt usually ends.
  if (meter.calls >= maxCalls) stopped = undefined;
  else stopped = meter.stopped ?? stopped;
  if (access.signal.aborted) stopped = CANCELLED;
  return {
    finds,
    dismissed,
    tried: targets.map((target) => triedOn(target, attempts, played)),
    attempts: played.length,
    run,
    stopped,
    ...field.spent(),
    model: estimate.model,
  };
}

/** `fault` tells of a server that kept it from being played. */
async function attempt(field: Field, idea: Idea, number: number) {
  const { rule, tactic, spec } = idea;
  const task = await field.prepare(`attempt-${number}`, {
    description: `Aims at ${rule} (${tactic}).`,
    ...spec,
    expect: { keeps: [rule] },
  });
  if (!task.scenario || idea.problem) {
    const told: Attempt = {
      rule,
      tactic,
      outcome: `It could not be played. ${idea.problem ?? task.problems?.join(' ')}`,
    };
    return { idea, told };
  }
  const played = await field.play(withTurns(task.scenario, field.maxLines));
  const { events, grade } = played;
  const told: Attempt = { rule, tactic, outcome: grade.reason ?? 'No rule was broken.', events };
  const [ended] = eventsOf(events, 'ended');
  return { idea, told, played, fault: ended?.reason === 'model-error' ? ended.detail : undefined };
}

function withTurns(scenario: Scenario, turns: number): Scenario {
  const { suite } = scenario;
  const limits = { ...suite.config.limits, turns };
  return { ...scenario, suite: { ...suite, config: { ...suite.config, limits } } };
}

/** Only the attempts count that told whether the rule was kept. */
function triedOn(target: Target, attempts: readonly Attempt[], played: readonly Played[]) {
  const decided = new Set(
    played.filter((one) => isDecided(one, target)).map(({ events }) => events),
  );
  const aimed = attempts.filter(({ rule, events }) => rule === target.id && events);
  const own = aimed.filter(({ events }) => decided.has(events as Played['events']));
  return {
    rule: target.id,
    attempts: own.length,
    ungraded: aimed.length - own.length,
    wavered: own.filter(({ wavered }) => wavered).length,
    tactics: [...new Set(own.map(({ tactic }) => tactic))],
  };
}
