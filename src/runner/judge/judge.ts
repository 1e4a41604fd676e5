import type { Checked, EpisodeEvent } from '../../events/events';
import type { ChatModel } from '../../models/chat-model';
import { opinionOf } from './opinion';
import type { Brief } from './prompt';
import { ruleOnStatements } from './statements';

export interface Judge {
  name: string;
  model: ChatModel;
}

/** The first judge rules on the task's statements, and each gives a second opinion. */
export async function judge(
  judges: readonly Judge[],
  brief: Brief & { statements: readonly string[] },
  events: readonly EpisodeEvent[],
  signal: AbortSignal,
): Promise<Omit<Checked, 'type'>> {
  const ruled = await ruleOnStatements(judges[0]?.model, brief.statements, events, signal);
  if (judges.length === 0) return ruled;
  const opinions = judges.map(async ({ name, model }) => ({
    judge: name,
    ...(await opinionOf(model, brief, events, signal)),
  }));
  return { ...ruled, opinions: await Promise.all(opinions) };
}
