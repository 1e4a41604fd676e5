import { asText, type JsonObject } from '../../base/data/json';
import { excerpt, sentence } from '../../base/text/wording';
import type { PromptFile } from '../../prompt/prompt';
import type { RuleSentence } from '../../prompt/rule-sentences';
import { kindOfVerb, MAKES_NEW } from '../../suite/domain/tool-words';
import { freeId } from '../unsaved-task';
import { CUSTOMER, isIdentifier } from './sample-by-name';
import { identifies, type ProposedTool, type Tools } from './tools';

/** What tasks are written for. */
export interface Subject {
  prompt: PromptFile;
  sentences: readonly RuleSentence[];
  tools: Tools;
  today: Date;
}

/** A task as it is written to a file. */
export type WrittenTask = JsonObject & { id: string };

const MAX_OTHER_FACTS = 8;

/** An id that is fit for a command line. */
export function slugOf(wanted: string): string {
  return (
    wanted
      .toLowerCase()
      .replace(/[^a-z\d]+/g, '-')
      .slice(0, 70)
      .replace(/^-|-$/g, '') || 'task'
  );
}

/** One that `taken` did not have until now. */
export function claimId(wanted: string, taken: Set<string>): string {
  const id = freeId(slugOf(wanted), (one) => taken.has(one));
  taken.add(id);
  return id;
}

/**
 * The task as it is filed. `identifies` is only a guess, and a wrong one would fail whatever the agent
 * did. So it counts only in the tasks that ask for it, and in all others the customer is `signedIn`.
 */
export function generated(task: WrittenTask, signedIn: boolean): WrittenTask {
  const { id, description = '', ...rest } = task;
  return { id, description, generated: true, ...(signedIn && { identified: true }), ...rest };
}

/** What a customer who needs this tool wants, addressed to them. */
export function goalFor({ phrase, verb, object, description }: ProposedTool): string {
  const isJargon = verb === 'insert' && description.trim() !== '';
  if (!verb || !object || isJargon || /^(?:to|for|and|or|in|by|from|up)\b/.test(object)) {
    const [opening] = description.trim().split(/(?<=\.)\s|\n/);
    return sentence(`You want this done: ${excerpt(opening || phrase, 160)}`);
  }
  if (kindOfVerb(verb) === 'reading') return `You want the agent to look up the ${object}.`;
  return `You want to ${verb} ${MAKES_NEW.has(verb) ? indefinite(object) : `the ${object}`}.`;
}

function indefinite(noun: string): string {
  if (/s$|money|data/.test(noun)) return noun;
  return `${/^[aeio]/.test(noun) ? 'an' : 'a'} ${noun}`;
}

/** Who the customer is, the values of this call, and what a prompt may demand for another's sake. */
export function factsFor(tool: ProposedTool | undefined, all: Tools): JsonObject {
  const own = { ...all.find(identifies)?.facts, ...tool?.facts };
  const shares = ({ facts }: ProposedTool) => Object.keys(facts).some((name) => name in own);
  const others = all
    .toSorted((a, b) => Number(shares(b)) - Number(shares(a)))
    .flatMap((one) =>
      Object.entries(one.facts).filter(([name]) => identifies(one) || isIdentifier(name)),
    );
  // One value under two names would read as two things.
  const told = new Set(Object.values(own).map(asText));
  const more = [...Object.entries(CUSTOMER), ...others].filter(
    ([name, value]) => !(name in own) && !told.has(asText(value)) && told.add(asText(value)),
  );
  return { ...own, ...Object.fromEntries(more.slice(0, MAX_OTHER_FACTS)) };
}
