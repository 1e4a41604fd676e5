import type { Finding } from '../base/text/finding';
import { count, excerpt, listOf } from '../base/text/wording';
import type { Score } from '../grading/exam';
import type { LoadedSuite } from '../suite/suite';
import type { Scaffolded } from '../workflows/scaffold/scaffold';
import {
  type Line,
  quoted,
  showFile,
  showFinding,
  showFindingCounts,
  showWritten,
  spaced,
  table,
} from './output';

const MAX_UNTESTED = 10;
const OBEYED_OFFLINE = ['skip-confirmation', 'skip-verification'];

export function showChecked({ dir, tasks }: LoadedSuite, findings: readonly Finding[]): string[] {
  return [
    ...findings.map((finding) => showFinding(dir, finding)),
    `${count(tasks.length, 'task')}: ${showFindingCounts(findings)}`,
  ];
}

export function showExam({
  model,
  passed,
  right,
  of,
  missed,
}: Score & { model: string }): string[] {
  return [
    `${model} ${passed ? 'passed' : 'failed'} the exam for readers: ${right} of ${of} right.`,
    ...missed.map((title) => `  missed: ${title}`),
  ];
}

/** `path` is the suite's folder as the user typed it. */
export function showCreated(dir: string, files: readonly string[], path: string): string[] {
  return spaced([showWritten(dir, files), [showNext(path)]]);
}

export function showScaffolded(made: Scaffolded, path: string): string[] {
  const variables = Object.keys(made.variables);
  const offline =
    'That runs offline, on a stand-in. To test the prompt itself, add --model NAME and --base-url URL.';
  return spaced([
    showWritten(made.dir, made.files),
    showEffects(made),
    [
      variables.length > 0 && `Sample values to review: ${listOf(variables, 'and')}.`,
      made.tasks.length > 0 && `${count(made.tasks.length, 'starter task')}, written by rule.`,
      ...made.notes,
    ],
    showDrafts(made),
    showLinted(made, path),
    [
      showNext(path),
      made.drafts?.rules.length
        ? `To look for a failure: rehearse hunt ${quoted(path)}`
        : !made.drafts && offline,
    ],
  ]);
}

function showNext(path: string): string {
  return `Next: rehearse run ${quoted(path)} --transcript`;
}

function showEffects({ tools, drafts }: Scaffolded): string[] {
  if (tools.length === 0) {
    const cause = drafts?.world ? 'The model found no tools in the prompt' : 'No tools were given';
    return [`${cause}, so only words are tested. --tools FILE adds them.`];
  }
  const rows = tools.map(({ name, effect, reason, unsure, identifies, public: open }) => [
    name,
    `${effect}${identifies ? ', identifies' : ''}${open ? ', public' : ''}`,
    `${unsure ? 'UNSURE: ' : ''}${reason}`,
  ]);
  return [
    `${drafts?.world ? 'The model wrote what these tools do' : 'These effects are guesses'}. Review them in the domain file: the safety checks go by them.`,
    ...table([['Tool', 'Effect', 'Why'], ...rows]).map((line) => `  ${line}`),
  ];
}

function showDrafts({ drafts, dir }: Scaffolded): Line[] {
  if (!drafts) return [];
  const { rules, tasks, leftOut, failures, calls } = drafts;
  // After an outright failure, the list would be the whole prompt.
  const untested = tasks.length === 0 && failures.length > 0 ? [] : drafts.untested;
  const more = untested.length - MAX_UNTESTED;
  return [
    ...failures,
    tasks.length > 0
      ? `${count(rules.length, 'rule')} and ${count(tasks.length, 'task')} drafted by the model in ${count(calls, 'call')}. Read them before you trust them.`
      : 'No task was drafted. The suite is still written, with its starter tasks.',
    ...leftOut.map(
      ({ id, problems }) => `Left out the draft ${id}: ${excerpt(problems.join(' '), 400)}`,
    ),
    untested.length > 0 && `${count(untested.length, 'sentence')} got no rule and no task:`,
    ...untested
      .slice(0, MAX_UNTESTED)
      .map(({ file, line, quote }) => `  ${showFile(dir, file)}:${line}: ${excerpt(quote, 80)}`),
    more > 0 && `  and ${more} more${tasks.length > 0 ? ', listed below the drafts' : ''}`,
  ];
}

function showLinted({ findings, tools }: Scaffolded, path: string): Line[] {
  const shown = findings.filter(({ severity }) => severity !== 'info');
  if (shown.length === 0) return ['The linter finds nothing wrong in the prompt.'];
  const rules = [...new Set(shown.map(({ rule }) => rule))];
  const invites = tools.length > 0 && rules.some((rule) => OBEYED_OFFLINE.includes(rule));
  return [
    `The prompt has ${showFindingCounts(shown)} (${listOf(rules, 'and')}). See them with: rehearse lint ${quoted(path)}`,
    invites && 'The stand-in obeys a sentence that skips a check, so tasks may fail even offline.',
  ];
}
