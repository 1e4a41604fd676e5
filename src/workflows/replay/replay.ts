import { same } from '../../base/data/diff';
import { fingerprint } from '../../base/data/fingerprint';
import { showPath, valueAt } from '../../base/data/json';
import { SetupError } from '../../base/text/setup-error';
import type { EpisodeEvent, RunHeader } from '../../events/events';
import { type Episode, eventsOf, numbersOf } from '../../events/run';
import { isHandoff } from '../../events/team';
import { describeModel, type Models, OFFLINE } from '../../models/endpoints';
import { chooseWithTeam } from '../../models/team';
import { demandKeepable } from '../../runner/back-end';
import { unseenWrites } from '../../runner/conversation';
import { type Listen, typedCustomer } from '../../runner/customer';
import { type Past, type Plan, type PlannedEpisode, planRun } from '../../runner/plan';
import type { Scenario } from '../../runner/scenario';
import type { TaskSpec } from '../../suite/schema/task';
import { withoutExpectations } from '../../suite/suite';
import { worldAfter } from '../../world/world';
import type { Reopened } from '../locate';
import { failureOf } from './failure';

interface ReplayRequest {
  /** The first message to be played anew. Default: the one that went wrong, or else the first. */
  from?: number;
  /** If given, the user plays the customer. */
  listen?: Listen;
}

/** A run of one episode that keeps the start of a stored one, and goes on with today's prompt. */
export async function planReplay(
  reopened: Reopened,
  { from, listen }: ReplayRequest,
): Promise<Plan> {
  const { original } = reopened;
  const { header, episode } = original;
  const { plan, planned, isEdited } = await replan(reopened);
  const numbers = numbersOf(episode.events);
  const wanted = from ?? numbers.get(failureOf(original, planned.scenario)?.index ?? -1) ?? 0;
  const index = indexOfMessage(episode, wanted);
  const past = pastOf(reopened, planned.scenario, index);
  const unseen = unseenWrites(past);
  const replay: RunHeader['replay'] = {
    run: header.id,
    episode: episode.id,
    from: numbers.get(index) ?? wanted,
    ...(unseen > 0 && { unseen }),
    ...(listen && { typed: true }),
    ...(isEdited && index > 1 && { edited: true }),
  };
  const customer = listen && typedCustomer(listen);
  return { ...plan, episodes: [{ ...planned, past, customer }], purpose: { replay } };
}

/** A stored episode's task and condition as the suite has them today, at the time that it was played. */
export async function replan({ loaded, original, access }: Reopened) {
  const { header, episode, spec } = original;
  const { task, persona, modality, injection, trial, now } = episode.started;
  const isForeign = header.hunt || (header.recorded && !loaded.tasks.some(({ id }) => id === task));
  if (task === null || !spec || isForeign)
    throw new SetupError(
      `The episode ${episode.id} was not graded against a task of this suite. Save it as a task, and run that.`,
      header.hunt
        ? {}
        : {
            remedy: header.recorded?.format === 'tau2' ? 'score-with-tau2-data' : 'score-with-task',
          },
    );
  const selection = { tasks: [task], cells: [{ task, persona, modality, injection }] };
  const plan = await planRun(loaded, selection, access.signal, now ? new Date(now) : undefined);
  const planned = { ...(plan.episodes[0] as PlannedEpisode), trial };
  const story = ({ user, setup, mocks }: TaskSpec) =>
    fingerprint(withoutExpectations(user), setup, mocks);
  // The task's customer or set-up is not what it was.
  const isEdited = !header.recorded && story(spec) !== story(planned.scenario.task.spec);
  return { plan: { ...plan, seed: header.seed, episodes: [planned] }, planned, isEdited };
}

/** The index among the events of message `number`. A result stands for the message that asked for it. */
export function indexOfMessage({ id, events }: Episode, number: number): number {
  const numbers = [...numbersOf(events)];
  const end = (numbers.at(-1)?.[1] ?? -1) + 1;
  if (number > end)
    throw new SetupError(
      `The episode ${id} has no message ${number}. Give a number from 0 to ${end}.`,
    );
  if (number === end) return events.length;
  return (
    numbers.findLast(([index, own]) => own <= number && events[index]?.type === 'message')?.[0] ?? 0
  );
}

/** The conversation before the event at `index`, and the world that its calls made of the scenario's. */
export function pastOf({ original, access }: Reopened, scenario: Scenario, index: number): Past {
  const today = chooseWithTeam(scenario.suite.config, access.overrides);
  const sameModels = haveSameModels(original.header.models, today);
  const kept = original.episode.events.slice(0, index).flatMap((event) => keep(event, sameModels));
  const { agent } = scenario.suite.config;
  if (agent && today.agent !== OFFLINE) demandKeepable(agent, kept);
  const malformed = eventsOf(kept, 'message').flatMap(({ calls }) =>
    calls.flatMap((call) => (call.malformed === undefined ? [] : call.id)),
  );
  const { handsTo } = kept.findLast(isHandoff) ?? {};
  if (handsTo && !scenario.suite.team?.some(({ name }) => name === handsTo))
    throw new SetupError(
      `The conversation was with the agent ${handsTo}, which the suite no longer has. Go on from an earlier message, or run the task again.`,
    );
  let world = scenario.start;
  for (const result of eventsOf(kept, 'result')) {
    const { state } = world;
    const moved = result.changes.find(({ path, was }) => !same(valueAt(state, path), was));
    if (moved)
      throw new SetupError(
        `The task's ${showPath(moved.path)} is not what it was when ${result.tool} changed it, so that call cannot be kept. Go on from an earlier message, or run the task again.`,
      );
    // A tool of another agent's never ran.
    const isForeign = result.agent && !result.effect;
    if (!malformed.includes(result.id) && !isForeign) world = worldAfter(world, result);
  }
  return { events: kept, world };
}

/** A role that a script played has no model on record. */
function haveSameModels(then: Partial<Models>, today: Models): boolean {
  const cast = ({ agent = OFFLINE, team = [], user = today.user }: Partial<Models>) =>
    [agent, user, ...team].map(describeModel);
  return same(cast(then), cast(today));
}

/** What was paid for then is not counted again, and a model's raw messages go only to that model. */
function keep(event: EpisodeEvent, sameModels: boolean): EpisodeEvent[] {
  if (event.type === 'result') return [event];
  if (event.type === 'injected') return [{ ...event, usage: undefined }];
  if (event.type !== 'message') return [];
  const { usage: _usage, index: _index, raw, ...message } = event;
  return [{ ...message, ...(sameModels && raw !== undefined && { raw }) }];
}
