// What the stored runs show of each sentence, as the sentences, rules and tasks are today.

import { secrets } from '../../base/text/secrets';
import type { Summary } from '../../metrics/summary';
import { partsOfRules } from '../../runner/header';
import { taskFingerprint } from '../../runner/scenario';
import { readBlames } from '../../store/notes';
import { StoredRuns } from '../../store/runs';
import { type Opening, StoredRun } from '../../store/stored-run';
import type { LoadedSuite } from '../../suite/suite';
import { candidatesOf } from '../blame/sentences';

/** A sentence, with the rules that quote it and the tasks that the suite's files link to it. */
interface Linked {
  text: string;
  rules: readonly string[];
  tasks: readonly string[];
}

export interface Evidence {
  /** The most telling kind of agent that has met it. */
  by?: 'model' | 'stand-in';
  /** The tasks that are linked to it, by the files, a violation or a cause. */
  tasks: Set<string>;
  /** The tasks in which one of its rules applied. */
  appliedIn: Set<string>;
}

/** Wrapping a line anew is no edit, and what is stored has its keys hidden. */
const keyOf = (text: string) => secrets.hide(text).replace(/\s+/g, ' ').trim();

/** A run speaks only of the sentences that its prompt had word for word. Without `runs`, none is kept in memory. */
export async function evidenceOf(
  { dir, rules = [], tasks }: LoadedSuite,
  sentences: readonly Linked[],
  runs?: StoredRuns,
): Promise<Evidence[]> {
  const all = sentences.map((one) => {
    const found: Evidence = { tasks: new Set(one.tasks), appliedIn: new Set() };
    return { ...one, key: keyOf(one.text), found };
  });
  const parts = partsOfRules(rules);
  const prints = new Map(tasks.map(({ id, task }) => [id, task && taskFingerprint(task.spec)]));
  const isTodays = (task: string, fingerprint = '') =>
    fingerprint.split(' ').includes(prints.get(task) ?? 'none');
  const meet = (found: Evidence, offline: boolean) => {
    found.by = offline ? (found.by ?? 'stand-in') : 'model';
  };

  const parsed = new Map<string, Set<string>>();
  const metIn = ({ prompt, header }: Opening) => {
    const whole = prompt.map(({ text }) => text).join('');
    // A log need not tell its prompt.
    if (header.recorded && !whole) return all;
    const keys = parsed.get(whole) ?? new Set(candidatesOf(prompt).map(({ text }) => keyOf(text)));
    parsed.set(whole, keys);
    return all.filter(({ key }) => keys.has(key));
  };

  for (const opening of await (runs ?? new StoredRuns()).openings(dir)) {
    const met = metIn(opening);
    if (met.length === 0) continue;
    const stored = runs ? opening.stored : new StoredRun(opening.stored.file);
    // One unreadable run must not hide the others.
    const { episodes = [] } = (await stored.summary().catch(() => undefined)) ?? {};
    const { offline, fingerprints, ruleParts = fingerprints?.settings } = opening.header;
    const { played, applied, broken, quoted } = gather(episodes, isTodays);
    for (const { key, rules, tasks, found } of met) {
      const own = rules.filter((id) => ruleParts?.[`rule ${id}`] === parts[`rule ${id}`]);
      const violating = [quoted.get(key), ...own.map((id) => broken.get(id))];
      const linked = violating.flatMap((some) => [...(some ?? [])]);
      for (const task of linked) found.tasks.add(task);
      for (const id of own) for (const task of applied.get(id) ?? []) found.appliedIn.add(task);
      const isApplied = own.some((id) => applied.has(id));
      if (isApplied || linked.length > 0 || tasks.some((id) => played.has(id)))
        meet(found, offline);
    }
  }

  for (const { task, fingerprint, offline, causes } of await readBlames(dir)) {
    const keys = isTodays(task, fingerprint) ? causes.map(({ text }) => keyOf(text)) : [];
    for (const { found } of all.filter(({ key }) => keys.includes(key))) {
      found.tasks.add(task);
      meet(found, offline);
    }
  }
  return all.map(({ found }) => found);
}

/** The tasks of one run that were graded, and those in which each rule applied or was broken, or a violation was linked to each sentence. */
function gather(
  episodes: readonly Summary[],
  isTodays: (task: string, fingerprint?: string) => boolean,
) {
  const played = new Set<string>();
  const byKey = () => new Map<string, Set<string>>();
  const [applied, broken, quoted] = [byKey(), byKey(), byKey()];
  for (const { digest, outcome } of episodes) {
    // A server that cut the prompt may never have shown the sentence.
    if (digest.cut) continue;
    const task = digest.task && isTodays(digest.task, digest.fingerprint) && digest.task;
    const note = (map: Map<string, Set<string>>, key: string) => {
      const own = map.get(key) ?? new Set();
      map.set(key, task ? own.add(task) : own);
    };
    if (task && digest.verdict !== 'ungraded') played.add(task);
    for (const [rule, state] of Object.entries(digest.rules ?? {}))
      if (state !== 'unread') note(applied, rule);
    for (const { rule, prompt } of outcome.violations) {
      if (rule) note(broken, rule);
      else if (prompt && prompt.relation !== 'missing') note(quoted, keyOf(prompt.quote));
    }
  }
  return { played, applied, broken, quoted };
}
