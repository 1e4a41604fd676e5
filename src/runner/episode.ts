import type { Started } from '../events/events';
import { certainFailures, checkGoal } from '../metrics/goal';
import { isGradable } from '../metrics/verdict';
import type { ChatModel } from '../models/chat-model';
import { Conversation, type Stage } from './conversation';
import { judge } from './judge/judge';
import type { Scenario } from './scenario';

/** Plays one episode and grades it. Its events always run from `started` to `checked`. */
export async function runEpisode(
  started: Started,
  scenario: Scenario,
  stage: Stage,
  judgeModel: ChatModel | undefined,
): Promise<void> {
  const conversation = new Conversation(scenario, stage);
  const { events } = conversation;
  conversation.record(started);
  const ending = await conversation.play();
  conversation.record({ type: 'ended', ...ending });

  if (!isGradable(ending.reason)) {
    conversation.record({ type: 'checked', checks: certainFailures(scenario.task, events) });
    return;
  }
  const computed = checkGoal(scenario, events, conversation.state);
  const judged = await judge(judgeModel, scenario.task.expect.judge, events, stage.signal);
  conversation.record({ type: 'checked', ...judged, checks: [...computed, ...judged.checks] });
}
