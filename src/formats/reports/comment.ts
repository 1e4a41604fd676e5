import { sum } from '../../base/data/collections';
import { printable } from '../../base/text/printable';
import { count, excerpt } from '../../base/text/wording';
import type { Comparison } from '../../metrics/compare/comparison';
import { type Divergence, showStep } from '../../metrics/compare/divergence';
import type { Hunk } from '../../metrics/compare/prompt-diff';
import type { Regression } from '../../metrics/compare/regressions';
import {
  showConfirmation,
  showDoubt,
  showOutcome,
  showResult,
  showRules,
  showSafety,
  showUngated,
  showUngraded,
  VERDICTS,
} from '../../metrics/compare/wording';
import { showMark } from '../../metrics/marks';
import { transcriptLines } from './contents';
import { bulleted, escapeMarkdown, fenced, fitted, folded, sizeOf } from './markdown-text';

/** GitHub takes 65,536 characters, of which some are left to whoever posts it. */
const MAX_SIZE = 64_000;
const MAX_LIST_SIZE = 6000;
const MAX_DIFF_SIZE = 20_000;
const MAX_HUNK_LINES = 20;
/** In steps. A conversation is told at the first that fits its share of the room. */
const LENGTHS = [60, 30, 16, 8];
const STEPS_AFTER_PARTING = 2;

/** A comparison as a pull request's comment. Conversations get the room that the rest leaves. */
export function markdownComment(comparison: Comparison): string {
  const { regressions, doubtful, marks, promptDiff, fixed, notes, verdict, offline } = comparison;
  const list = (lines: readonly (string | undefined)[], noun: string) =>
    bulleted(
      lines.filter((line) => line !== undefined),
      MAX_LIST_SIZE,
      noun,
    );
  const section = (title: string, ...parts: string[]) =>
    parts.some(Boolean) ? [`## ${title}`, ...parts] : [];
  const messages = (own: Regression[]) => own.map(({ message }) => message);
  const isNews = ({ passes, wasPassing }: (typeof marks)[number]) => passes || wasPassing;
  const head = [
    `# Rehearse: ${showOutcome(comparison)}${offline ? ' (offline)' : ''}`,
    list(
      [
        `${showResult(comparison)} Overall: ${VERDICTS[verdict].toLowerCase()}.`,
        showSafety(comparison),
        showUngraded(comparison),
        showConfirmation(comparison),
      ],
      'line',
    ),
    ...section('What broke', list(messages(regressions), 'regression')),
    ...section('Failing, and not gated', list(showUngated(comparison), 'task')),
    ...section(
      'In doubt',
      escapeMarkdown(showDoubt(comparison, '--confirm') ?? ''),
      list(messages(doubtful), 'task'),
    ),
    ...section('Marks to review', list(marks.filter(isNews).map(showMark), 'task')),
    ...section(
      'What changed in the prompt',
      ...fitted(promptDiff.map(showHunk), MAX_DIFF_SIZE, 'edit'),
    ),
  ];
  const tail = section(
    'Notes',
    list(
      [
        ...notes,
        ...showRules(comparison),
        ...marks.filter((one) => !isNews(one)).map(showMark),
        ...fixed.map((task) => `${task} was fixed.`),
      ],
      'note',
    ),
  );
  const named = regressions.filter(({ task }) => task !== null);
  const shown = named.length > 0 ? named : doubtful;
  const room = MAX_SIZE - sum([...head, ...tail], sizeOf);
  const read = shown.filter(({ transcript }) => transcript);
  const told = read.map((one) => {
    const versions = LENGTHS.map((steps) => showConversation(one, steps));
    return versions.find((text) => sizeOf(text) < room / read.length) ?? versions.at(-1) ?? '';
  });
  const parts = [...head, ...fitted(told, room, 'conversation', shown.length), ...tail];
  return printable(`${parts.filter(Boolean).join('\n\n')}\n`);
}

/** A prompt's line may be a whole paragraph, so only the sentences that differ are shown. */
function showHunk({ file, line, lines }: Hunk): string {
  const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' });
  const edited = lines.filter((one) => one[0] !== ' ');
  const all = edited.flatMap((one) =>
    Array.from(segmenter.segment(one.slice(1)), ({ segment }) => `${one[0]} ${segment.trim()}`),
  );
  const had = new Set(all);
  const differing = all.filter((one) => !had.has((one[0] === '+' ? '-' : '+') + one.slice(1)));
  const own = differing.length > 0 ? differing : edited;
  const more = own.length - MAX_HUNK_LINES;
  const kept = own.slice(0, MAX_HUNK_LINES).map((one) => excerpt(one, 300));
  const first = line + lines.findIndex((one) => one[0] !== ' ');
  const block = fenced([...kept, ...(more > 0 ? [`  (${more} more left out)`] : [])], 'diff');
  return `${escapeMarkdown(`In ${file}, line ${first}:`)}\n\n${block}`;
}

function showConversation(
  { task, episodes, parting, transcript = [] }: Regression,
  steps: number,
): string {
  const { reason } = episodes?.after ?? {};
  return [
    `### ${escapeMarkdown(excerpt(task ?? ''))}`,
    reason && escapeMarkdown(`Why it fails: ${excerpt(reason, 600)}`),
    parting && showParting(parting),
    folded('The failing conversation', fenced(transcriptLines(transcript, steps))),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function showParting({ shared, last, before, after }: Divergence): string {
  const signed = (sign: string, steps: Divergence['before']) =>
    steps.slice(0, STEPS_AFTER_PARTING).map((step) => `${sign} ${excerpt(showStep(step), 400)}`);
  const lines = [...signed(' ', last ? [last] : []), ...signed('-', before), ...signed('+', after)];
  if (before.length + after.length === 0) return 'The conversation is the same as before.';
  return `The conversations part after ${count(shared, 'step')} (- before, + now):\n\n${fenced(lines, 'diff')}`;
}
