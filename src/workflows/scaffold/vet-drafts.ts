// Drafts are held to all that a user's files are, and then to what a model's must be: fair to an agent that is right.

import { asText, type JsonObject } from '../../base/data/json';
import { showCall } from '../../grading/explain';
import { ruleChecker } from '../../grading/rules';
import type { Draft, Setting } from './setting';
import type { WrittenTask } from './task';
import { vetRule } from './vet-rule';
import { vetTask } from './vet-task';

export interface Vetted {
  draft: Draft;
  /** As it would be written to its file. */
  spec: WrittenTask;
  problems: string[];
}

const MAX_DRAFT_LENGTH = 10_000;

export async function vetDrafts(drafts: readonly Draft[], setting: Setting): Promise<Vetted[]> {
  const ofKind = (kind: Draft['kind']) => drafts.filter((draft) => draft.kind === kind);
  const rules = [];
  for (const draft of ofKind('rules'))
    rules.push({ draft, ...(await vetRule(draft, setting, forbiddenIn(draft))) });
  const ids = [...rules.map(({ draft }) => draft), ...setting.suite.rules].map(({ id }) => id);
  const sound = rules.flatMap(({ rule, problems }) => (rule && problems.length === 0 ? rule : []));

  const tasks: Vetted[] = [];
  for (const draft of ofKind('tasks')) {
    const { spec, problems, reference } = await vetTask(draft, setting, ids, forbiddenIn(draft));
    tasks.push({ draft, spec, problems });
    if (!reference || problems.length > 0) continue;
    const calls = reference.events.map((call) => showCall(call)).join(', ');
    // Which of the two is wrong cannot be told, so neither stays.
    for (const rule of [...sound, ...setting.suite.rules]) {
      const reading = ruleChecker(reference)(rule);
      if (reading?.answer !== 'broken' && !reading?.finding) continue;
      const outcome = reading.finding ? `throws (${reading.why})` : 'is broken';
      const { when, check } = rule.spec;
      problems.push(
        `The rule ${asText({ when, check } as JsonObject)} ${outcome} by its "actions".`,
      );
      const own = rules.find((one) => one.rule === rule)?.problems;
      if (own?.length === 0) own.push(`It ${outcome} by a task's reference solution: ${calls}.`);
    }
  }
  return [...rules, ...tasks];
}

/** A draft is data, though the loader would take more from a person. */
function forbiddenIn({ written, sentence, kind }: Draft): string[] {
  const text = asText(written);
  return [
    !sentence &&
      (kind === 'rules' || written.sentence != null) &&
      '"sentence" must be the number of one of your sentences.',
    text.includes('${{') && 'A draft cannot hold a ${{ }} expression.',
    Array.isArray(written.setup) && '"setup" maps paths to values.',
    text.length > MAX_DRAFT_LENGTH && `A draft has at most ${MAX_DRAFT_LENGTH} characters.`,
  ].filter((problem) => problem !== false);
}
