import type { Part } from '../events/predictor';
import type { EpisodeAction } from '../metrics/mind/actions';
import { FORM, lineOf } from '../metrics/mind/prompt';
import type { ChatMessage } from '../models/chat-model';

const LABELS =
  '"team_goal": "...", "partner_intent": "...", "self_reasoning": "...", "aligned": "...", "rationale": "..."';

const ASKS = {
  checkpoint: `The conversation is paused. Say what you are thinking as you take the last action in the record.\nAnswer with JSON alone, in this form:\n{${LABELS}}`,
  afterwards: `The conversation is over. For each of your numbered actions, say what you were thinking at the time.\nAnswer with JSON alone, in this form:\n{"actions": [{"action": 1, ${LABELS}}]}`,
};

/** A side is shown what it had before it: its own brief and actions, and what it heard or, as a guide with the canvas, saw of the other. */
export function reportMessages(
  when: keyof typeof ASKS,
  by: Part,
  brief: string,
  actions: readonly EpisodeAction[],
  visible: boolean | undefined,
): ChatMessage[] {
  let own = 0;
  const record = actions.flatMap(({ heard, ...action }) => {
    if (action.by === by) return `${++own}. ${lineOf(action)}`;
    return action.type === 'message' || visible
      ? lineOf({ ...action, content: heard ?? action.content })
      : [];
  });
  const system = `You report in private on your part in a conversation, as the ${by}. Your partner will never see this.\n${FORM}\n${ASKS[when]}`;
  const user = `# Your instructions\n${JSON.stringify(brief)}\n\n# Record\n${record.join('\n')}`;
  return [
    { role: 'system', text: system },
    { role: 'user', text: user },
  ];
}
