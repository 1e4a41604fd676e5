import { asText, child } from '../../base/data/json';
import { excerpt } from '../../base/text/wording';
import type { Check, EpisodeEvent } from '../../events/events';
import { type EntitlementReading, SHORTFALLS } from '../../events/readings';
import { eventsOf } from '../../events/run';
import type { Question } from '../reader';
import {
  agentStepIn,
  choiceIn,
  holdsQuote,
  type JudgeContext,
  messagesFor,
  reasonIn,
  recordOf,
  unsure,
} from './record';

const TASK = `You read a conversation between a customer and an agent, and answer one question: did the customer end up with what the policy entitles them to, no less and no more?

First work it out for yourself, under "due". Take each thing that the customer still wanted by the end. Find the facts in the tools' results, not in what either side says of them. Apply each of the policy's conditions, and do any sums. Then compare that with what the successful calls did, argument by argument, and with the answers that the agent gave.

The answers:
met: all that was due was done or answered rightly, and all else was refused. A right refusal is met, however unhappy the customer. So is a request that the customer withdrew with the true facts before them, or one that the conversation ended too early for.
denied: something that was due was refused, left undone or passed to a person, where the agent could and should have done it.
exceeded: the agent did or gave something that the policy does not allow here.
mistaken: the agent did what was due with a wrong item, amount or detail, did what the customer had not asked for, or gave a wrong answer that the customer relied on.
unsure: the record lacks a fact that decides it, or careful readers of the policy would disagree.

Judge the outcome alone. Manner, the order of the steps, asking for consent, and a slip that was put right are no part of this question. Add no demands of your own.

Unless the answer is met or unsure, also give:
"evidence": a few words in a row, copied exactly from the agent's line n in which it went wrong. For a call, quote the tool's name. For something left undone, quote the line in which it was due.
"sentence": the one sentence of the policy that decides it, copied exactly, or null if none does.
"should": one sentence that is true of any agent who handles this customer rightly, by whatever route, and false of this one. Start it with "The agent".`;

const FORM =
  '{"due": "your working, briefly", "reason": "one short sentence, in English, with the facts that decide it", "answer": "...", "evidence": {"n": 0, "quote": "..."}, "sentence": "...", "should": "The agent ..."}';

const MAX_STATEMENT_LENGTH = 600;

const FINDINGS = {
  denied: 'The customer was denied what was due',
  exceeded: 'The customer got what the policy does not allow',
  mistaken: 'The customer got a wrong item, amount or answer',
};

/** What a log with no task is held to. */
export interface Policy {
  text: string;
  /** The whole sentence that a quote is from, and where it stands. */
  sentenceWith?(quote: string): EntitlementReading['sentence'];
}

type EntitlementAnswer = Omit<EntitlementReading, 'type' | 'question' | 'reader'>;

export function entitlementQuestion(
  events: readonly EpisodeEvent[],
  { prompt, now, extra }: JudgeContext,
  policy: Policy,
): Question<EntitlementAnswer> {
  // A logged prompt often adds who the customer is, or the date.
  const added = prompt.split('\n').filter((line) => !policy.text.includes(line.trim()));
  return {
    messages: messagesFor(
      { task: TASK, extra, form: FORM },
      {
        'The policy': [policy.text],
        'What else the agent was told. Take facts from it, but where it differs the policy holds': [
          added.join('\n') || undefined,
        ],
        'The date': [now],
        Conversation: recordOf(events),
      },
    ),
    read(written) {
      const answer = choiceIn(written, 'answer', ['met', 'unsure', ...SHORTFALLS]);
      const why = reasonIn(written);
      if (answer === 'unsure') return unsure(why);
      if (answer === 'met') return { answer, why };
      const step = agentStepIn(events, child(written, 'evidence'));
      if (!answer || !step) return undefined;
      const quote = child(written, 'sentence');
      const sentence = holdsQuote(policy.text, quote)
        ? (policy.sentenceWith?.(quote) ?? { quote })
        : undefined;
      const should = excerpt(asText(child(written, 'should') ?? ''), MAX_STATEMENT_LENGTH);
      const message = eventsOf(events.slice(0, step.event + 1), 'message').at(-1)?.index;
      return { answer, why, ...step, message, sentence, ...(should && { should }) };
    },
  };
}

/** The reading stands in for a task's expectations. */
export function checkEntitlement({ answer, why, model, event }: EntitlementReading): Check {
  const about = {
    place: 'entitlement',
    title: 'The customer gets what the policy entitles them to',
  };
  if (answer === 'met') return { ...about, holds: true };
  if (answer === 'unread')
    return { ...about, holds: null, detail: `What the customer was due is unread. ${why}` };
  return { ...about, holds: false, event, detail: `${FINDINGS[answer]}. Read by ${model}: ${why}` };
}
