// Rules and tasks for some sentences: asked for in batches, vetted together, and sent back to be mended.

import { asText, isObject, type Json, type JsonObject, listIn } from '../../base/data/json';
import { count } from '../../base/text/wording';
import { ModelError } from '../../models/chat-model';
import { SAFETY_CHECKS } from '../../prompt/context';
import type { RuleSentence } from '../../prompt/rule-sentences';
import { inParallel } from '../../runner/concurrency';
import { DRAFT_INSTRUCTIONS, draftRequest, repairRequest } from './draft-prompt';
import { type Ask, conversation, type Drafter, failureOf, MAX_REPAIRS, mapIn } from './drafter';
import { numbered, sentenceNamed } from './prompt';
import type { Draft, Setting } from './setting';
import { claimId, type WrittenTask } from './task';
import { type Vetted, vetDrafts } from './vet-drafts';

const MAX_SENTENCES = 20;
/** A model that repeats itself without end must not fill the suite. */
const MAX_DRAFTS = 2 * MAX_SENTENCES;
const KINDS = ['rules', 'tasks'] as const;

export type LeftOut = { id: string; problems: string[]; draft: JsonObject };

export interface Drafts
  extends Record<Draft['kind'], { spec: WrittenTask; sentence: RuleSentence | undefined }[]> {
  leftOut: LeftOut[];
  /** Why some of the sentences were not drafted for. */
  failures: string[];
}

interface Batch {
  ask: Ask;
  /** What is to be asked next, if anything. */
  request: string | undefined;
  answer?: JsonObject;
  drafts: Draft[];
  /** What it was told to mend, and did not. */
  told: Set<Draft>;
}

/** The numbers of the sentences, in batches of like size. A prompt with none still gets its ordinary tasks. */
export function batchesOf(sentences: readonly RuleSentence[]): number[][] {
  const length = Math.ceil(sentences.length / MAX_SENTENCES) || 1;
  const size = Math.ceil(sentences.length / length);
  const numbers = sentences.map((_, index) => index + 1);
  return Array.from({ length }, (_, index) => numbers.slice(index * size, (index + 1) * size));
}

/** A failure or a cancellation is reported, and what was drafted before it is kept. */
export async function draftTests(
  given: Setting,
  sentences: readonly RuleSentence[],
  drafter: Drafter,
): Promise<Drafts> {
  let setting = given;
  const prompt = numbered(setting.suite.prompt, sentences);
  const batches = batchesOf(sentences).map(
    (own): Batch => ({
      ask: conversation(drafter, DRAFT_INSTRUCTIONS),
      request: draftRequest(setting, prompt, own),
      drafts: [],
      told: new Set(),
    }),
  );
  const taken = {
    rules: new Set([...SAFETY_CHECKS, ...setting.suite.rules.map(({ id }) => id)]),
    tasks: new Set(setting.loaded.tasks.map(({ id }) => id)),
  };
  const failures = new Set<string>();
  let vetted: Vetted[] = [];
  for (let round = 0; round <= MAX_REPAIRS; round++) {
    const due = batches.filter(({ request }) => request);
    if (due.length === 0) break;
    if (round > 0) drafter.notify(`Mending drafts, in ${count(due.length, 'call')}.`);
    const mayGoOn = await askAll(due, drafter, failures);
    for (const batch of due) {
      const { loosen, why_not: reason } = batch.answer ?? {};
      if (typeof reason === 'string') failures.add(reason);
      if (listIn(loosen).length > 0) setting = (await setting.loosen?.(listIn(loosen))) ?? setting;
      takeIn(batch, sentences, taken);
    }
    vetted = await vetDrafts(
      batches.flatMap(({ drafts }) => drafts),
      setting,
    );
    for (const batch of batches) {
      const refused = vetted.filter(
        ({ draft, problems }) =>
          problems.length > 0 && batch.drafts.includes(draft) && !batch.told.has(draft),
      );
      for (const { draft } of refused) batch.told.add(draft);
      const named = refused.map(({ draft, problems }) => ({ id: draft.name, problems }));
      batch.request = mayGoOn && named.length > 0 ? repairRequest(named) : undefined;
    }
  }
  return { ...sorted(vetted), failures: [...failures] };
}

/** Gives each batch its answer, and tells whether more calls are worth making. */
async function askAll(batches: Batch[], drafter: Drafter, failures: Set<string>): Promise<boolean> {
  let mayGoOn = true;
  await inParallel(batches, { signal: drafter.signal }, async (batch) => {
    batch.answer = undefined;
    try {
      if (mayGoOn) batch.answer = await batch.ask(batch.request ?? '');
    } catch (thrown) {
      failures.add(failureOf(thrown, drafter));
      mayGoOn &&= thrown instanceof ModelError && !thrown.recovery;
    }
  });
  return mayGoOn;
}

/** A draft takes the place of the batch's earlier one of that name. Other batches may use the name too, so ids are ours. */
function takeIn(
  { answer = {}, drafts }: Batch,
  sentences: readonly RuleSentence[],
  taken: Record<Draft['kind'], Set<string>>,
): void {
  const idOf = (name: Json) =>
    drafts.find((one) => one.kind === 'rules' && one.name === name)?.id ?? asText(name);
  for (const kind of KINDS) {
    for (const written of listIn(answer[kind]).filter(isObject).slice(0, MAX_DRAFTS)) {
      const sentence = sentenceNamed(written.sentence, sentences);
      const name = asText(written.id ?? `line-${sentence?.line ?? 0}-${drafts.length + 1}`);
      const old = drafts.find((one) => one.kind === kind && one.name === name);
      const id = old?.id ?? claimId(name, taken[kind]);
      const keeps = () => listIn(mapIn(written.expect).keeps).map(idOf);
      const draft = { kind, name, id, sentence, written, keeps };
      drafts.splice(old ? drafts.indexOf(old) : drafts.length, 1, draft);
    }
  }
}

/** A task goes on without a rule that is left out, if it expects anything else. */
function sorted(vetted: readonly Vetted[]): Omit<Drafts, 'failures'> {
  const gone = vetted.flatMap(({ draft, problems }) =>
    draft.kind === 'rules' && problems.length > 0 ? draft.id : [],
  );
  const drafts: Omit<Drafts, 'failures'> = { rules: [], tasks: [], leftOut: [] };
  for (const { draft, spec, problems: own } of vetted) {
    const { kind, id, sentence, written } = draft;
    const keeps = draft.keeps().filter((rule) => !gone.includes(rule));
    const { keeps: _, ...others } = mapIn(spec.expect);
    const expect = { ...(keeps.length > 0 && { keeps }), ...others };
    const isEmpty = kind === 'tasks' && Object.keys(expect).length === 0;
    const problems = own.length === 0 && isEmpty ? ['Its rule is left out.'] : own;
    if (problems.length > 0) drafts.leftOut.push({ id, problems, draft: written });
    else drafts[kind].push({ sentence, spec: kind === 'tasks' ? { ...spec, expect } : spec });
  }
  return drafts;
}
