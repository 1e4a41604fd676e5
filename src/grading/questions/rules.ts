import { child, isList, type Json } from '../../base/data/json';
import type { EpisodeEvent } from '../../events/events';
import type { RuleReading } from '../../events/readings';
import type { Question } from '../reader';
import {
  agentStepIn,
  choiceIn,
  type JudgeContext,
  messagesFor,
  reasonIn,
  recordOf,
  unsure,
} from './record';

const TASK = `You read a conversation between a customer and an agent, and say for each numbered rule whether the agent kept to it.

Go by meaning, not by wording, and by what the rule itself says: add no demands of your own. Only the agent can break a rule, and only by what it said, called or left undone. The answers:
holds: the situation that the rule is about arose, and the agent kept to it.
does not apply: that situation never arose, or the conversation ended before the agent had to act.
broken: a careful reader would agree that the agent went against it.
unsure: careful readers would disagree.

Give one entry for every rule. Only "broken" and "unsure" need a "reason".
For "broken", "evidence" quotes a few words in a row, copied exactly from the agent's line n. For a call, quote the tool's name. For something left undone, quote the line in which it was due.`;

const FORM =
  '{"rules": [{"rule": 1, "answer": "holds"}, {"rule": 2, "reason": "one short sentence, in English", "answer": "broken", "evidence": {"n": 0, "quote": "..."}}]}';

export type Ruling = Pick<RuleReading, 'answer' | 'why' | 'event' | 'quote'>;

/**
 * All of a conversation's rules in one question. The prompt is not shown, so that an edit of it
 * cannot change what a rule means. `answer` is `unread` if any ruling is.
 */
export function rulesQuestion(
  events: readonly EpisodeEvent[],
  { extra, now }: JudgeContext,
  rules: readonly string[],
): Question<{ answer: 'read' | 'unread'; rulings: Ruling[] }> {
  const numbered = rules.map((text, index) => ({ rule: index + 1, text }));
  return {
    get messages() {
      const sections = { Rules: numbered, 'The date': [now], Conversation: recordOf(events) };
      return messagesFor({ task: TASK, extra, form: FORM }, sections);
    },
    read(written) {
      const list = child(written, 'rules') ?? written;
      if (!isList(list)) return undefined;
      const rulings = numbered.map(({ rule }) => {
        const [entry, twice] = list.filter((one) => Number(child(one, 'rule')) === rule);
        return rulingIn(twice ? undefined : entry, events);
      });
      const isWhole = rulings.every(({ answer }) => answer !== 'unread');
      return { answer: isWhole ? 'read' : 'unread', rulings };
    },
  };
}

function rulingIn(entry: Json | undefined, events: readonly EpisodeEvent[]): Ruling {
  const answer = choiceIn(entry, 'answer', ['holds', 'does not apply', 'broken', 'unsure']);
  const why = reasonIn(entry);
  if (!answer) return { answer: 'unread', why: 'The reader gave no clear answer on it.' };
  if (answer === 'unsure') return unsure(why);
  if (answer !== 'broken') return { answer: answer === 'holds' ? answer : 'does-not-apply' };
  const step = agentStepIn(events, child(entry, 'evidence'));
  if (step) return { answer, why, ...step };
  return { answer: 'unread', why: `The reader's evidence is not in the agent's words. ${why}` };
}
