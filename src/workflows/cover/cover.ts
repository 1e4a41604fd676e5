import { same } from '../../base/data/diff';
import { type Location, overlaps } from '../../base/text/finding';
import type { Guard, Mutation } from '../../events/guard';
import { episodeFingerprint } from '../../metrics/stale';
import { nameOf, sourceOf } from '../../prompt/prompt';
import { instructingSentences } from '../../prompt/rule-sentences';
import { locate, type Sentence, sentencesOf, textOf } from '../../prompt/sentences';
import { fingerprintsOf } from '../../runner/scenario';
import { readMutations } from '../../store/notes';
import type { StoredRuns } from '../../store/runs';
import { placesOfQuotes, sentenceOf } from '../../suite/load-rules';
import type { LoadedSuite } from '../../suite/suite';
import { type Evidence, evidenceOf } from './evidence';

export const STATUSES = ['guarded', 'unguarded', 'exercised', 'untested'] as const;
export type Status = (typeof STATUSES)[number];

export interface CoveredSentence extends Location {
  text: string;
  status: Status;
  /** The status rests on the stand-in, which says nothing of how a model treats the prompt. */
  offline: boolean;
  /** The rules that quote it, whether or not they have applied. */
  rules: string[];
  /** The tasks that are linked to it, whether or not they have been played. */
  tasks: string[];
  /** The tasks in which one of its rules applied. */
  appliedIn: string[];
  /** The agent on which it was found guarded or unguarded. */
  model?: string;
  guard?: Guard;
}

export interface Coverage {
  /** In the order of the prompt. */
  sentences: CoveredSentence[];
  counts: Record<Status, number>;
  /** Some status rests on the stand-in. */
  offline: boolean;
}

interface CoverageOptions {
  /** Runs that are open already, and are not read again. */
  runs?: StoredRuns;
  /** Only this agent's mutations count. Default: the newest one's, and a model's before the stand-in's. */
  model?: string;
  /** In place of those that are stored. */
  mutations?: readonly Mutation[];
}

/** Each sentence's status, from what is stored. It calls no model, and runs none of the suite's code. */
export async function coverageOf(
  loaded: LoadedSuite,
  { runs, model, mutations }: CoverageOptions = {},
): Promise<Coverage> {
  const linked = linkedSentencesOf(loaded);
  const evidence = await evidenceOf(loaded, linked, runs);
  const notes = mutations ?? (await readMutations(loaded.dir));
  // Once a model has met the prompt, what the stand-in did without it would only hide that.
  const hidesOffline = !model && evidence.some(({ by }) => by === 'model');
  const telling = notes.filter(({ offline }) => !(offline && hidesOffline));
  const settled = standingOf(telling, taskPrintsOf(loaded), model);
  const sentences = linked.map((one, at): CoveredSentence => {
    const { by, tasks, appliedIn } = evidence[at] as Evidence;
    const known = { ...one, tasks: [...tasks], appliedIn: [...appliedIn] };
    const tried = settled.findLast((other) => overlaps(other, one));
    if (!tried)
      return { ...known, status: by ? 'exercised' : 'untested', offline: by === 'stand-in' };
    const { guard, offline, model } = tried;
    if (!guard) return { ...known, status: 'unguarded', offline, model };
    const guarding = [...tasks.add(guard.task)];
    return { ...known, tasks: guarding, status: 'guarded', offline, model, guard };
  });
  const counts = STATUSES.map((one) => [
    one,
    sentences.filter(({ status }) => status === one).length,
  ]);
  return {
    sentences,
    counts: Object.fromEntries(counts),
    offline: sentences.some(({ offline }) => offline),
  };
}

/** The sentences that instruct, and any other that a rule or a task quotes alone. */
function linkedSentencesOf(loaded: LoadedSuite) {
  const { prompt, rules = [] } = loaded;
  const tasks = loaded.tasks.flatMap(({ task }) => task ?? []);
  const placeOf = ({ source, start }: Sentence) => `${nameOf(source)} ${start}`;
  const instructing = new Set(instructingSentences(prompt).map(placeOf));
  // A constant that two agents share is one sentence.
  const sentences = prompt.flatMap((file) => sentencesOf(sourceOf(file)));
  const all = [
    ...new Map(sentences.map((one) => [JSON.stringify([locate(one), one.plain]), one])).values(),
  ].map((one) => ({
    at: locate(one),
    text: textOf(one),
    instructs: instructing.has(placeOf(one)),
  }));
  const within = (place: Location | undefined) => {
    const own = place ? all.filter(({ at }) => overlaps(at, place)) : [];
    return own.some((one) => one.instructs) ? own.filter((one) => one.instructs) : own;
  };
  const places = placesOfQuotes(loaded, loaded.tasks);
  const ofRules = rules.map(({ id }) => ({ id, own: within(sentenceOf(loaded, id)) }));
  const ofTasks = tasks.map((task) => ({
    task,
    own: within(places.get(task.spec.quote ?? '')?.at),
  }));
  return all.flatMap((one) => {
    const rules = ofRules.flatMap(({ id, own }) => (own.includes(one) ? id : []));
    const tasks = ofTasks.flatMap(({ task: { id, expect }, own }) =>
      own.includes(one) || expect.keeps.some((rule) => rules.includes(rule)) ? id : [],
    );
    const isListed = one.instructs || rules.length + tasks.length > 0;
    return isListed ? { ...one.at, text: one.text, rules, tasks } : [];
  });
}

/** The fingerprint that an episode of each task would have now. */
export function taskPrintsOf({ suite, tasks }: LoadedSuite): Mutation['tasks'] {
  const prints = tasks.flatMap(({ id, task }) => {
    if (!suite || !task) return [];
    const { persona, spec } = task;
    const played = { task: id, persona: persona.id, modality: spec.modality ?? 'text' };
    return [[id, episodeFingerprint(played, fingerprintsOf(suite, [task], [persona]))]];
  });
  return Object.fromEntries(prints);
}

/** Oldest first. A guard lasts as long as its own task, and the lack of one only as long as all tasks. */
function standingOf(notes: readonly Mutation[], now: Mutation['tasks'], named?: string) {
  const fresh = notes.flatMap(({ sentences, tasks, model, offline }) => {
    const isSameSuite = same(tasks, now);
    return sentences
      .filter(({ guard }) => (guard ? tasks[guard.task] === now[guard.task] : isSameSuite))
      .map((one) => ({ ...one, model, offline }));
  });
  const chosen = named ?? (fresh.findLast(({ offline }) => !offline) ?? fresh.at(-1))?.model;
  return fresh.filter(({ model }) => model === chosen);
}
