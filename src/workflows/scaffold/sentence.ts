import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { child, listIn } from '../../base/data/json';
import { isError } from '../../base/text/finding';
import { slashedPath } from '../../base/text/paths';
import { SetupError } from '../../base/text/setup-error';
import { ruleSentences } from '../../prompt/rule-sentences';
import { writeNew } from '../../store/new-suite';
import { kindOfFile } from '../../suite/find';
import { SuiteLoader } from '../../suite/loader';
import type { LoadedSuite } from '../../suite/suite';
import { freeId } from '../unsaved-task';
import type { Drafter } from './drafter';
import { draftTests } from './drafts';
import { draftsFile, rulesFile } from './files';
import { morningOf } from './sample-by-name';
import { slugOf } from './task';

/**
 * Adds a rule and its tasks for the sentence at a place in the prompt, in new files, which are named
 * from the suite. `rule` may be one that the suite has, or a built-in check, if that covers the sentence.
 */
export async function draftForSentence(
  loaded: LoadedSuite,
  at: { file: string; line: number; column: number },
  drafter: Drafter,
): Promise<{ rule: string; tasks: string[]; files: string[]; notes: string[] }> {
  const { dir, suite } = loaded;
  if (!suite) {
    const findings = loaded.findings.filter(isError);
    throw new SetupError('The suite has errors. Mend them before adding to it.', { findings });
  }
  const file = slashedPath(dir, resolve(dir, at.file));
  const onLine = ruleSentences(suite.prompt).filter(
    (one) => one.file === file && one.line <= at.line && at.line <= one.endLine,
  );
  const sentence =
    onLine.findLast(({ line, column }) => line < at.line || column <= at.column) ?? onLine[0];
  const place = `${file}:${at.line}`;
  if (!sentence)
    throw new SetupError(
      `${place} has no sentence of the prompt that can be a rule. Headings, examples and markup are none.`,
    );

  drafter.notify(`Drafting a rule and its tasks with ${drafter.name}.`);
  const identified = loaded.tasks.filter(({ task }) => task?.spec.identified);
  const setting = {
    loaded,
    suite,
    behaviour: declaredTools(loaded),
    now: suite.config.now ? undefined : morningOf(new Date()),
    signedIn: identified.length * 2 > loaded.tasks.length,
  };
  const drafts = await draftTests(setting, [sentence], drafter);
  drafter.signal.throwIfAborted();
  const rules = drafts.rules.map(({ spec }) => spec);
  const tasks = drafts.tasks.map(({ spec }) => spec);
  const reasons = [
    ...drafts.failures,
    ...drafts.leftOut.map(({ id, problems }) => `Left out ${id}: ${problems.join(' ')}`),
  ];
  const [kept] = tasks.flatMap(({ expect }) => listIn(child(expect, 'keeps')));
  const rule = rules[0]?.id ?? kept;
  if (typeof rule !== 'string')
    throw new SetupError([`No rule was drafted for ${place}.`, ...reasons].join(' '));

  const stem = freeId(slugOf(rule), (id) =>
    ['rules', 'task'].some((kind) => existsSync(join(dir, `${id}.${kind}.yaml`))),
  );
  const files = writeNew(dir, {
    ...(rules.length > 0 && { [`${stem}.rules.yaml`]: rulesFile(rules, drafter.name) }),
    ...(tasks.length > 0 && { [`${stem}.task.yaml`]: draftsFile(tasks, drafter.name, []) }),
  });
  return { rule, tasks: tasks.map(({ id }) => id), files, notes: reasons };
}

/** Only the tools of a domain file are shown, since its servers' settings may hold keys. */
function declaredTools({ dir, files }: LoadedSuite) {
  const file = files.find((name) => kindOfFile(name) === 'domain');
  return file && new SuiteLoader(dir, {}).document(file)?.get('tools')?.read();
}
