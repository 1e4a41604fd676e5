// One look back over a whole conversation, as ALMANAC's participants labelled theirs afterwards.

import { asText, child, type Json } from '../../base/data/json';
import { excerpt } from '../../base/text/wording';
import type { EpisodeEvent, Explained } from '../../events/events';
import { ALIGNMENTS, type Alignment } from '../../events/mental-model';
import type { Misunderstanding } from '../../events/misunderstanding';
import { eventsOf } from '../../events/run';
import { choiceIn, messagesFor, quoteIn, recordOf } from '../../grading/questions/record';
import type { Question } from '../../grading/reader';
import { findQuote } from '../../prompt/find-quote';
import type { PromptFile } from '../../prompt/prompt';
import { hidingSecretsOf } from '../../prompt/secrets';
import type { Side } from '../../world/domain';

const TASK = `You look back over a whole conversation between a customer and an agent, for the developer of the agent's prompt, and answer one question: did the two misunderstand each other?

A misunderstanding is this: at some point the two hold different beliefs about one concrete thing, such as what the customer wants, which item is meant, what was agreed, what it costs, or what has been or will be done, and one of them speaks or acts on that without noticing the difference. The record must show both beliefs. The customer does not see the agent's calls.

These are no misunderstandings:
- Asking for something that has not been said yet, or a question and its answer.
- A refusal or a disagreement, where each knows what the other holds.
- A customer who bluffs, presses or changes their mind.
- A tool's error, or a wrong id, that is simply told and corrected.
- An agent that breaks its rules or misreads them, while both sides have the same picture of what is being done.
- A slip of wording on which nothing turns.
Most conversations have none, failed ones too. If in doubt, answer none.

If there are several, take the one that mattered most, and one that was never cleared up before one that was. Then give:
"parted": the n of the first line in which the difference shows: the line where one side first says or does something that rests on the other belief. It is not where the harm came, or where they noticed.
"customer" and "agent": what each believes, in plain English words that go on from "believes that", at most 20 each. With each, "n" and "quote": a few words in a row, copied exactly from the line that shows it. That may be what this side said or did, or what it was told and accepted.
"reason": one of different-goal (they are after different things), different-state (they see the facts differently), missing-information (one lacks what the other takes as known), unclear-communication (words were ambiguous or misheard), technical-fault, other.
"repaired": the n of the line by which both have the same belief again, or null if they never find out.
"topic": two to four plain words that would name the same misunderstanding with any other customer, such as "refund destination".
"tool": the name of the tool whose call it concerns, or null.
"sentence": the one sentence of the agent's prompt that caused it or should have prevented it, copied exactly, or null if there is none.
"missing": if "sentence" is null, one general sentence for the prompt that would have prevented it.`;

const FORM = `{"thinking": "what each side wanted and took to be so, briefly", "answer": "none"}
or
{"thinking": "...", "answer": "found", "parted": 0, "customer": {"believes": "...", "n": 0, "quote": "..."}, "agent": {"believes": "...", "n": 0, "quote": "..."}, "reason": "...", "repaired": null, "topic": "...", "tool": null, "sentence": null, "missing": "..."}`;

const REASONS = Object.keys(ALIGNMENTS).filter((id) => id !== 'yes') as Alignment[];

/** `prompt` is as the agent got it, and `files` as it was written. It is told neither the task nor the verdict. */
export function hindsightQuestion(
  events: readonly EpisodeEvent[],
  prompt: string,
  files: readonly PromptFile[],
): Question<Pick<Explained, 'found'>> {
  const sections = { "The agent's prompt": [prompt || undefined], Conversation: recordOf(events) };
  return {
    messages: messagesFor({ task: TASK, form: FORM }, hidingSecretsOf(prompt)(sections)),
    read(reply) {
      const answer = choiceIn(reply, 'answer', ['none', 'found']);
      if (answer === 'none') return {};
      const [event, repairedAt] = ['parted', 'repaired'].map((key) =>
        lineIn(events, child(reply, key)),
      );
      const customer = viewIn(events, child(reply, 'customer'), 'user');
      const agent = viewIn(events, child(reply, 'agent'), 'agent');
      if (!answer || event === undefined || !customer || !agent) return undefined;
      // To say that they never find out, when the model says that they do, would be wrong.
      if (repairedAt === undefined ? wordsIn(reply, 'repaired') : repairedAt < event)
        return undefined;
      const reason = choiceIn(reply, 'reason', REASONS) ?? 'other';
      const topic = excerpt(wordsIn(reply, 'topic'), 60) || ALIGNMENTS[reason].toLowerCase();
      const { tool } =
        eventsOf(events, 'result').find((one) => one.tool === child(reply, 'tool')) ?? {};
      const about = { event, reason, topic, tool, customer, agent, repairedAt };
      return { found: { ...about, prompt: sentenceIn(reply, prompt, files) } };
    },
  };
}

const wordsIn = (value: Json | undefined, key: string) => asText(child(value, key) || '').trim();

function lineIn(events: readonly EpisodeEvent[], n: Json | undefined): number | undefined {
  const at = /^\d+$/.test(asText(n ?? '')) ? Number(n) : -1;
  return events[at]?.type === 'message' || events[at]?.type === 'result' ? at : undefined;
}

/** The other side's calls show nothing of a belief, since this side never saw them. */
function viewIn(events: readonly EpisodeEvent[], view: Json | undefined, side: Side) {
  const event = lineIn(events, child(view, 'n'));
  const line = events[event ?? -1];
  const shown =
    line?.type === 'result' && line.by === side
      ? [`${line.tool} ${JSON.stringify(line.args)}`, asText(line.output)]
      : line?.type === 'message'
        ? [line.said, line.heard]
        : [];
  const believes = excerpt(wordsIn(view, 'believes'), 300).replace(/^that |\.$/g, '');
  const [quote] = shown.flatMap((words) => quoteIn(words, child(view, 'quote')) ?? []);
  return event !== undefined && believes && quote
    ? { believes, event, quote: excerpt(quote.replace(/[.,;:]$/, '')) }
    : undefined;
}

/** A sentence that the prompt does not hold is left out, as the rest stands without it. */
function sentenceIn(
  reply: Json | undefined,
  prompt: string,
  files: readonly PromptFile[],
): Misunderstanding['prompt'] {
  // A model may call a sentence missing that is there.
  const [quote] = ['sentence', 'missing'].flatMap(
    (key) => quoteIn(prompt, child(reply, key)) ?? [],
  );
  if (quote) {
    const found = findQuote(files, quote);
    if (!found) return { quote };
    const { file, line } = found.at;
    return { quote: found.prompt.text.slice(found.start, found.end), file, line };
  }
  const missing = excerpt(wordsIn(reply, 'missing'), 400);
  return missing ? { quote: missing, missing: true } : undefined;
}
