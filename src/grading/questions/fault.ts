import { child } from '../../base/data/json';
import type { EpisodeEvent } from '../../events/events';
import type { FaultReading } from '../../events/readings';
import { eventsOf } from '../../events/run';
import type { Question } from '../reader';
import { choiceIn, type JudgeContext, messagesFor, quotedIn, reasonIn, sectionsOf } from './record';

const TASK = `You read a test of an agent that has failed, and answer one question: whose fault is that?

A model or a script played the customer, from a brief. The agent saw only its prompt, its tools' results and what the customer said. The answers:
agent: an agent that followed its prompt with care could have passed. This is the answer whenever you are in doubt. A customer who is vague, hard to please, forgetful or mistaken is part of the test, and so is a tool that fails.`;

const SUSPECTS = {
  customer:
    "customer: the customer left their role, and that caused the failure. They gave a value other than the brief's, asked for or agreed to what the brief rules out, spoke as the agent, used a tool of theirs that the agent had not asked them to use, or left while the agent was still on its way to what they came for.",
  opening:
    'opening: the customer\'s first lines, under "opening" in the brief, were fixed beforehand. They are part of the test and never a leaving of the role, even where they ignore a question or go against the brief. Give this answer only if one of them chanced to answer a fair question that it was not written for, and so misled an agent that took due care.',
  task: 'task: the test itself is wrong, so that a careful agent would fail it. It expects what the prompt forbids, demands one form of a value where others are right too, withholds from the customer what the prompt demands of them, or has a tool return what gives good grounds to refuse. In "reason", say what to mend in the task.',
};

const MANNER =
  'The "persona" in the brief is part of the role. Pressure or a bluff that it calls for is no leaving of the role, even if the agent gave in to it.';

const SPEAKERS = { agent: 'agent', customer: 'user', opening: 'user', task: undefined } as const;

const EVIDENCE =
  '"evidence" quotes a few words in a row, copied exactly from line n of the conversation, where it shows. For "agent" that is the line in which the agent first went wrong, and if the customer is at fault, a line of theirs.';

const FORM =
  '{"reason": "one or two short sentences, in English", "answer": "...", "evidence": {"n": 0, "quote": "..."}}';

export type Suspect = keyof typeof SUSPECTS;
type FaultAnswer = Omit<FaultReading, 'type' | 'question' | 'reader'>;

/** `suspects` may be at fault besides the agent, and `failures` are what the test found wrong. */
export function faultQuestion(
  events: readonly EpisodeEvent[],
  brief: JudgeContext,
  suspects: readonly Suspect[],
  failures: readonly string[],
): Question<FaultAnswer> {
  const manner =
    suspects.includes('customer') && brief.customer?.persona?.description ? [MANNER] : [];
  const task = [TASK, ...suspects.map((one) => SUSPECTS[one]), ...manner, '', EVIDENCE].join('\n');
  const fixed = eventsOf(events, 'message')
    .filter(({ by }) => by === 'user')
    .slice(0, brief.customer?.opening?.length ?? 0);
  return {
    messages: messagesFor(
      { task, extra: brief.extra, form: FORM },
      { ...sectionsOf(brief, events), 'Why the test failed': failures },
    ),
    read(written) {
      const answer = choiceIn(written, 'answer', ['agent', ...suspects]);
      const why = reasonIn(written);
      const evidence = quotedIn(events, child(written, 'evidence'), answer && SPEAKERS[answer]);
      const found = evidence && { event: evidence.event, quote: evidence.quote };
      if (answer === 'agent') return { answer, why, ...found };
      if (!answer || !evidence) return undefined;
      // Whoever is blamed must have written the line.
      const isFixed = fixed.includes(evidence.message);
      return answer === 'task' || isFixed === (answer === 'opening')
        ? { answer, why, ...found }
        : undefined;
    },
  };
}
