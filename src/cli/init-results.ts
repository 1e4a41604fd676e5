import { count, excerpt, listOf } from '../base/text/wording';
import type { Scaffolded } from '../workflows/scaffold/scaffold';
import { spaced, table } from './layout';
import { quoted, showFile, showFindingCounts } from './output';

const MAX_UNTESTED = 10;
const OBEYED_OFFLINE = ['skip-confirmation', 'skip-verification'];

/** `path` is the suite's folder as the user typed it. */
export function showScaffolded(made: Scaffolded, path: string): string[] {
  const variables = Object.keys(made.variables);
  const sections = [
    made.files.map((file) => `Wrote ${showFile(made.dir, file)}`),
    effects(made),
    [
      ...(variables.length > 0 ? [`Sample values to review: ${listOf(variables, 'and')}.`] : []),
      `${count(made.tasks.length, 'starter task')}, written by rule.`,
      ...made.notes,
    ],
    drafts(made),
    lintLines(made, path),
    [
      `Next: ${nextCommand(path)}`,
      ...(made.drafts
        ? []
        : [
            'That runs offline, on a stand-in. To test the prompt itself, add --model NAME and --base-url URL.',
          ]),
    ],
  ];
  return spaced(sections);
}

export function nextCommand(path: string): string {
  return `rehearse run ${quoted(path)} --transcript`;
}

function effects({ tools }: Scaffolded): string[] {
  if (tools.length === 0)
    return ['No tools were given, so only words are tested. --tools FILE adds them.'];
  const rows = tools.map(({ name, effect, reason, unsure, identifies, public: open }) => [
    name,
    `${effect}${identifies ? ', identifies' : ''}${open ? ', public' : ''}`,
    `${unsure ? 'UNSURE: ' : ''}${reason}`,
  ]);
  return [
    'These effects are guesses. Review them in the domain file: the safety checks go by them.',
    ...table([['Tool', 'Effect', 'Why'], ...rows]).map((line) => `  ${line}`),
  ];
}

function drafts({ drafts, dir }: Scaffolded): string[] {
  if (!drafts) return [];
  const { tasks, leftOut, failures, calls } = drafts;
  // After an outright failure, the list would be the whole prompt.
  const untested = tasks.length === 0 && failures.length > 0 ? [] : drafts.untested;
  const more = untested.length - MAX_UNTESTED;
  return [
    ...failures,
    tasks.length > 0
      ? `${count(tasks.length, 'task')} drafted by the model in ${count(calls, 'call')}. Read them before you trust them.`
      : 'No task was drafted. The suite is still written, with its starter tasks.',
    ...leftOut.map(({ id, problems }) => `Left out the draft ${id}: ${problems.join(' ')}`),
    ...(untested.length > 0 ? [`${count(untested.length, 'sentence')} got no task:`] : []),
    ...untested
      .slice(0, MAX_UNTESTED)
      .map(({ file, line, quote }) => `  ${showFile(dir, file)}:${line}: ${excerpt(quote, 80)}`),
    ...(more > 0
      ? [`  and ${more} more${tasks.length > 0 ? ', listed below the drafts' : ''}`]
      : []),
  ];
}

function lintLines({ findings, tools }: Scaffolded, path: string): string[] {
  const shown = findings.filter(({ severity }) => severity !== 'info');
  if (shown.length === 0) return ['The linter finds nothing wrong in the prompt.'];
  const rules = [...new Set(shown.map(({ rule }) => rule))];
  const invites = tools.length > 0 && rules.some((rule) => OBEYED_OFFLINE.includes(rule));
  return [
    `The prompt has ${showFindingCounts(shown)} (${listOf(rules, 'and')}). See them with: rehearse lint ${quoted(path)}`,
    ...(invites
      ? ['The stand-in obeys a sentence that skips a check, so tasks may fail even offline.']
      : []),
  ];
}
