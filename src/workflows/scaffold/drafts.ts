import { asText, child, isList, isObject, type Json, type JsonObject } from '../../base/data/json';
import { count, excerpt, messageOf } from '../../base/text/wording';
import { type ChatMessage, type ChatModel, ModelError } from '../../models/chat-model';
import { jsonIn } from '../../models/json-reply';
import { draftMessages, NO_TASKS_REQUEST, repairRequest } from './draft-prompt';
import { fairExpectations } from './expectations';
import { citation, type PlacedRule, type PromptRule } from './prompt';
import { claimId, type Subject, type WrittenTask } from './task';
import { identifies } from './tools';
import { vet } from './vet';

const BATCH = 10;
/** A model that repeats itself without end must not fill the suite. */
const MAX_DRAFTS = 3 * BATCH;

export interface Drafter {
  name: string;
  /** Drafts tasks for the prompt's rules. */
  model: ChatModel;
  /** Ends the drafting. The suite is still written. */
  signal: AbortSignal;
  notify: (message: string) => void;
}

interface RefusedDraft {
  id: string;
  problems: string[];
  rule?: PromptRule;
}

interface Drafting {
  tasks: { task: WrittenTask; rule: PromptRule }[];
  /** What the prompt demands of a customer, for the starter tasks. */
  knows: JsonObject;
  leftOut: Omit<RefusedDraft, 'rule'>[];
  /** Why some of the prompt was not drafted for. */
  failures: string[];
  calls: number;
}

/** A draft is data. What could run or reach further, such as `state` or `setup`, is not among these. */
const KEYS = {
  task: ['rule', 'id', 'description', 'identified', 'user', 'mocks', 'expect'],
  user: ['goal', 'knows', 'does_not_know', 'instructions', 'script'],
  expect: ['calls', 'never', 'says', 'never_says', 'transfer', 'judge'],
};
const MAX_DRAFT_LENGTH = 10_000;
const MAX_FACTS = 10;
const FACT_NAME = /^\p{L}[\p{L}\p{N}_ -]{0,60}$/u;
const FACT_VALUE = /^[^{}\p{Cc}]{1,200}$/u;

/** Never rejects: whatever was drafted before a failure or a cancellation is kept. */
export async function draftTasks(subject: Subject, drafter: Drafter): Promise<Drafting> {
  const { name, signal, notify } = drafter;
  const { rules } = subject.prompt;
  const batches = Array.from({ length: Math.ceil(rules.length / BATCH) }, (_, index) =>
    rules.slice(index * BATCH, (index + 1) * BATCH),
  );
  const drafting: Drafting = { tasks: [], knows: {}, leftOut: [], failures: [], calls: 0 };
  notify(
    `Drafting tasks for ${count(rules.length, 'sentence')} with ${name}: ${count(batches.length, 'call')}, and up to ${batches.length} more to mend drafts.`,
  );
  for (const [index, batch] of batches.entries()) {
    try {
      await draftBatch(batch, subject, drafter, drafting);
      notify(`[${index + 1}/${batches.length}] ${count(drafting.tasks.length, 'task')} so far`);
    } catch (thrown) {
      drafting.failures.push(
        signal.aborted ? 'Drafting was cancelled.' : `Drafting failed: ${messageOf(thrown)}`,
      );
      const othersMayWork = thrown instanceof ModelError && !thrown.recovery;
      if (signal.aborted || !othersMayWork) break;
    }
  }
  return { ...drafting, failures: [...new Set(drafting.failures)] };
}

/**
 * Two calls at most: the second mends the drafts of the first, or asks again if it had none.
 * It adds to `drafting` as it goes, so that a failure of the second loses nothing of the first.
 */
async function draftBatch(
  batch: PlacedRule[],
  subject: Subject,
  drafter: Drafter,
  drafting: Drafting,
): Promise<void> {
  const { name, model, signal } = drafter;
  const messages: ChatMessage[] = draftMessages(subject, batch);
  const ask = async () => {
    signal.throwIfAborted();
    drafting.calls++;
    const { text } = await model.complete({ messages: [...messages], tools: [] }, { signal });
    messages.push({ role: 'assistant', text, calls: [] });
    const answer = jsonIn(text);
    drafting.knows = { ...factsIn(answer), ...drafting.knows };
    return { text, drafts: draftsIn(answer)?.slice(0, MAX_DRAFTS) };
  };

  const first = await ask();
  const { kept, refused } = await sift(first.drafts ?? [], batch, subject);
  drafting.tasks.push(...kept);
  if (first.drafts && refused.length === 0) return;

  let leftOut = refused;
  try {
    messages.push({ role: 'user', text: first.drafts ? repairRequest(refused) : NO_TASKS_REQUEST });
    const second = await ask();
    if (!first.drafts && !second.drafts)
      throw new ModelError(
        `${name} gave no list of tasks. It said: ${excerpt(second.text, 120) || 'nothing'}`,
      );
    const again = await sift(second.drafts ?? [], batch, subject);
    // A model may send the sound drafts once more.
    const mended = again.kept.filter(
      ({ task, rule }) => !kept.some((old) => old.task.id === task.id && old.rule === rule),
    );
    drafting.tasks.push(...mended);
    const answered = [...mended.map(({ task, rule }) => ({ id: task.id, rule })), ...again.refused];
    const isAnswered = (old: RefusedDraft) =>
      answered.some(({ id, rule }) => id === old.id || (rule && rule === old.rule));
    leftOut = [...refused.filter((old) => !isAnswered(old)), ...again.refused];
  } finally {
    drafting.leftOut.push(...leftOut.map(({ id, problems }) => ({ id, problems })));
  }
}

/** Parts the drafts that can be used from those that cannot. */
async function sift(drafts: readonly JsonObject[], batch: PlacedRule[], subject: Subject) {
  const refused: RefusedDraft[] = [];
  const kept: Drafting['tasks'] = [];
  for (const draft of drafts) {
    const rule = batch[Number(draft.rule) - 1]?.rule;
    const id = claimId(asText(draft.id ?? `line-${rule?.line ?? 0}`), new Set());
    const task = rule && taskOf(id, draft, rule, subject);
    const problems = forbiddenIn(draft);
    if (!task) problems.push(`"rule" must be a sentence's number, from 1 to ${batch.length}.`);
    else if (problems.length === 0) problems.push(...(await vet([task], subject)));
    if (task && problems.length === 0) kept.push({ task, rule });
    else refused.push({ id, rule, problems: problems.map((problem) => excerpt(problem, 300)) });
  }
  return { kept, refused };
}

/** The description is ours, so that the rule which it names is one that the prompt has. */
function taskOf(id: string, draft: JsonObject, rule: PromptRule, { tools }: Subject): WrittenTask {
  const { user, mocks, expect, identified } = draft;
  const checksIdentity = identified === false && tools.some(identifies);
  const caveat = checksIdentity ? ' It rests on the guess at "identifies".' : '';
  return {
    id,
    description: `A model's draft, to probe ${citation(rule)}${caveat}`,
    ...(checksIdentity && { identified }),
    tags: ['drafted'],
    ...(user && { user }),
    ...(mocks && asText(mocks) !== '{}' && { mocks }),
    ...(expect && { expect: fairExpectations(expect, user, tools) }),
  };
}

/** The drafts in a model's answer, or undefined if it holds no list of them. */
function draftsIn(answer: Json | undefined): JsonObject[] | undefined {
  const list = child(answer, 'tasks') ?? (child(answer, 'expect') ? [answer ?? null] : answer);
  if (!isList(list)) return undefined;
  const drafts = list.filter(isObject);
  return drafts.length > 0 || list.length === 0 ? drafts : undefined;
}

/** What a draft may not hold, though the loader would take it from a person. */
function forbiddenIn(draft: JsonObject): string[] {
  const unknownKeys = (value: Json | undefined, known: readonly string[]) =>
    Object.keys(isObject(value) ? value : {}).filter((key) => !known.includes(key));
  const problems = [
    ...unknownKeys(draft, KEYS.task),
    ...unknownKeys(draft.user, KEYS.user),
    ...unknownKeys(draft.expect, KEYS.expect),
  ].map((key) => `A draft cannot have the key "${key}".`);
  const written = asText(draft);
  if (written.includes('${{')) problems.push('A draft cannot hold a ${{ }} expression.');
  if (written.length > MAX_DRAFT_LENGTH)
    problems.push(`A draft has at most ${MAX_DRAFT_LENGTH} characters.`);
  return problems;
}

/** What the model would have the starters' customers know: short, plain values under plain names. */
function factsIn(answer: Json | undefined): JsonObject {
  const knows = child(answer, 'knows');
  const facts = Object.entries(isObject(knows) ? knows : {}).filter(
    ([name, value]) =>
      FACT_NAME.test(name) && typeof value !== 'object' && FACT_VALUE.test(String(value)),
  );
  return Object.fromEntries(facts.slice(0, MAX_FACTS));
}
