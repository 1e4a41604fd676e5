import type { ChatMessage, ChatModel, ChatReply, Count } from '../../models/chat-model';
import type { ToolInfo } from '../../world/domain';
import { factsOf } from '../facts';
import { historyOf, LEAVE, ownMessages, type Participant, type View } from '../participant';
import type { PlannedEpisode } from '../plan';
import { toolsOf } from '../scenario';
import { awaitsAnswer, outOfCharacter, type Reply, readReply } from './character';
import { customerPrompt, OPENING, reminder } from './prompt';

const MAX_TRIES = 3;

/** The simulated customer would not play its part. That is no failure of the agent's. */
export class SimulatorError extends Error {}

/** The part that the simulating model plays. */
export interface Character {
  name: string;
  system: string;
  /** Why a reply must not be sent. */
  outOfCharacter(line: Reply, usesTools: boolean, view: View): string | undefined;
  /** Whether it should stay after all, having said goodbye. */
  awaitsAnswer(view: View): boolean;
}

export function modelledCustomer(model: ChatModel, episode: PlannedEpisode): Participant {
  const { scenario } = episode;
  const tools = toolsOf(scenario, 'user');
  const facts = factsOf(scenario);
  const customer: Character = {
    name: 'customer',
    system: customerPrompt(episode, tools.length > 0),
    outOfCharacter: (line, usesTools, view) => outOfCharacter(line, usesTools, view, facts),
    awaitsAnswer: (view) => awaitsAnswer(view, facts),
  };
  return actor(model, customer, tools);
}

export function actor(model: ChatModel, character: Character, tools: ToolInfo[]): Participant {
  const counts: Count[] = [];
  return {
    async move(view, turn) {
      const hasLeft = ownMessages(view).at(-1)?.leaving && view.at(-1)?.type === 'heard';
      if (hasLeft && !character.awaitsAnswer(view)) return LEAVE;

      const onText =
        turn.onText && ((draft: string) => turn.onText?.(draft.replace(/##.*|#$/s, '')));
      const problemWith = ({ text, calls }: ChatReply) =>
        character.outOfCharacter(readReply(text, view), calls.length > 0, view);
      let problem: string | undefined;
      for (let tries = 0; tries < MAX_TRIES; tries++) {
        const messages = requestFor(character, view, problem);
        const reply = await model.complete(
          // An empty line is out of character, and gets a reminder like any other.
          { messages, tools, maySayNothing: true },
          { signal: turn.signal, onText, counts, isUsable: (one) => !problemWith(one) },
        );
        problem = problemWith(reply);
        const { text, leaving } = readReply(reply.text, view);
        if (!problem) return { ...reply, text, leaving };
        turn.discard({ text: reply.text, reason: problem, usage: reply.usage });
      }
      throw new SimulatorError(
        `The simulated ${character.name} broke character ${MAX_TRIES} times in a row. ${problem}`,
      );
    },
  };
}

function requestFor(
  { system, name }: Character,
  view: View,
  problem: string | undefined,
): ChatMessage[] {
  const messages: ChatMessage[] = [{ role: 'system', text: system }];
  if (view[0]?.type !== 'heard') messages.push({ role: 'user', text: OPENING });
  messages.push(...historyOf(view));
  if (!problem) return messages;
  // Some chat templates refuse two user messages in a row.
  const last = messages.at(-1);
  return last?.role === 'user'
    ? messages.with(-1, { role: 'user', text: `${last.text}\n\n${reminder(problem, name)}` })
    : [...messages, { role: 'user', text: reminder(problem, name) }];
}
