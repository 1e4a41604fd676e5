import { onWordsAlone } from '../agent/losses';
import type { Json } from '../data/json';
import type { Checked, EpisodeEvent, Started } from '../events/events';
import { linkToPrompt } from '../lint/link';
import { certainFailures, checkGoal } from '../metrics/goal';
import { safetyOf } from '../metrics/safety/violations';
import { isGradable, isWhole } from '../metrics/verdict';
import type { Connections } from './connections';
import { Conversation, type Stage } from './conversation';
import { judge } from './judge/judge';
import { mindsOf } from './mind/minds';
import { askMinds } from './mind/questions';
import type { Scenario } from './scenario';

/** Plays one episode and grades it. Its events always run from `started` to `checked`. */
export async function runEpisode(
  started: Started,
  scenario: Scenario,
  stage: Stage,
  connections: Connections,
): Promise<void> {
  const conversation = new Conversation(scenario, stage);
  const { events } = conversation;
  conversation.record(started);
  if (stage.past) conversation.takeUp(stage.past);
  const ending = await conversation.play().finally(() => stage.sessions?.close());
  conversation.record({ type: 'ended', ...ending });

  const graded = isGradable(ending.reason);
  const { task } = scenario;
  const found = graded
    ? checkGoal(scenario, events, conversation.state)
    : certainFailures(task, events);
  const computed = started.hidden ? onWordsAlone(found) : found;
  const brief = {
    statements: task.expect.judge,
    policy: scenario.prompt.text,
    customer: scenario.user as Json,
  };
  const judged = graded
    ? await judge(connections.judges, brief, events, stage.signal)
    : { checks: [] };
  const minds = mindsOf(scenario, connections, events);
  for (const belief of isWhole(ending.reason) ? await askMinds(minds, events, stage.signal) : [])
    conversation.record(belief);
  const checked: Checked = { type: 'checked', ...judged, checks: [...computed, ...judged.checks] };
  conversation.record({ ...checked, ...linksFor([...events, checked], scenario) });
}

/** The links are made now, because later the prompt may be another. */
function linksFor(events: readonly EpisodeEvent[], { source }: Scenario): Pick<Checked, 'links'> {
  if (source.config.agent?.uses_prompt === false) return {};
  const { violations, warnings } = safetyOf(events);
  const distinct = new Map(
    [...violations, ...warnings].map((one) => [`${one.kind} ${one.tool}`, one]),
  );
  const links = [...distinct.values()].flatMap(({ kind, tool }) => {
    // Where consent is what was lacking, a second guess at why the call was forbidden only misleads.
    const isExplained = kind === 'forbidden-action' && distinct.has(`unconfirmed-action ${tool}`);
    if (kind === 'unclear-consent' || isExplained) return [];
    const { fix: _fix, ...link } = linkToPrompt(source.prompt, source.lint, kind, tool);
    return { kind, tool, ...link };
  });
  return links.length > 0 ? { links } : {};
}
