import { citation, type PromptRule } from '../prompt';
import type { WrittenTask } from '../task';
import { comment, fileOf, yamlLines } from './yaml-text';

export function starterFile(tasks: readonly WrittenTask[]): string {
  const signedIn = [
    '# "identified: true" turns the identity check off, since it rests on a guess. Once "identifies"',
    '# and "public" are right in the domain, take those lines out.',
  ];
  return fileOf([
    '# Written by rule, with made-up values. Edit them until they are cases that your policy allows.',
    '# While a task has "generated: true", a failure that is the fault of the task is left ungraded.',
    ...(tasks.some(({ identified }) => identified) ? signedIn : []),
    ...taskLines(tasks),
  ]);
}

export function draftsFile(
  tasks: readonly WrittenTask[],
  author: string,
  untested: readonly PromptRule[],
): string {
  return fileOf([
    comment(
      `REVIEW: drafted by a model (${author}). The tasks are valid, but may misread the prompt.`,
    ),
    ...taskLines(tasks),
    ...(untested.length > 0 ? ['# These sentences of the prompt got no task:'] : []),
    ...untested.map((rule) => comment(citation(rule))),
  ]);
}

export function taskLines(tasks: readonly WrittenTask[]): string[] {
  const entry = (task: WrittenTask) =>
    yamlLines(task, 4).map((line, index) => (index === 0 ? `  - ${line.trimStart()}` : line));
  return ['tasks:', ...tasks.flatMap((task) => [...entry(task), ''])];
}
