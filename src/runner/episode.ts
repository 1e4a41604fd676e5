import type { EpisodeEvent, Started } from '../events/events';
import { isWhole } from '../grading/decide';
import { type Gradable, grade } from '../grading/grade';
import type { Readers } from '../grading/reader';
import { linkToPrompt } from '../prompt/link';
import { instructionsIn } from '../suite/schema/config';
import type { Connections } from './connections';
import { Conversation, type Stage } from './conversation';
import { mindsOf } from './mind/minds';
import { askMinds } from './mind/questions';
import type { Scenario } from './scenario';

/** Plays one episode and grades it. Its events always run from `started` to `checked`. */
export async function runEpisode(
  started: Started,
  scenario: Scenario,
  stage: Stage,
  { connections, readers }: { connections: Connections; readers: Readers },
): Promise<void> {
  const conversation = new Conversation(scenario, stage);
  const { events } = conversation;
  const { signal } = stage;
  conversation.record(started);
  if (stage.past) conversation.takeUp(stage.past);
  const ending = await conversation.play().finally(() => stage.sessions?.close());
  conversation.record({ type: 'ended', ...ending });

  const subject = {
    ...gradableOf(scenario, [...events]),
    goal: { standard: scenario, state: conversation.state },
    offline: !connections.agent,
  };
  const [beliefs, graded] = await Promise.all([
    isWhole(ending.reason) ? askMinds(mindsOf(scenario, connections, events), events, signal) : [],
    grade(subject, readers, signal),
  ]);
  for (const event of [...beliefs, ...graded]) conversation.record(event);
}

/** What grading is told of a conversation that was played in this scenario. */
export function gradableOf(scenario: Scenario, events: readonly EpisodeEvent[]): Gradable {
  const { source, prompt, user, task, filling } = scenario;
  const { instructions, agent } = source.config;
  const { customer: persona } = events[0] as Started;
  const { extra, instead: told = extra } = instructionsIn(instructions?.customer);
  const ownsPrompt = agent?.uses_prompt === false;
  return {
    events,
    tools: task.tools.map(({ info }) => info),
    brief: {
      prompt: prompt.text,
      // A time of day from the clock would make every question new to the cache.
      now: scenario.statedNow ?? filling.builtIn.now?.slice(0, 10),
      customer: { ...user, persona, told },
      ...instructionsIn(instructions?.judge),
    },
    link(kind, tool) {
      if (ownsPrompt) return undefined;
      const { location, relation, quote } = linkToPrompt(source.prompt, source.lint, kind, tool);
      return { ...location, relation, quote };
    },
  };
}
