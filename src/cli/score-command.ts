import { setFlagsFromString } from 'node:v8';
import { count, excerpt } from '../base/text/wording';
import { lazyReport } from '../formats/reports/json';
import type { RunSummary } from '../metrics/ledger';
import { triageOf } from '../metrics/triage';
import type { ModelChoices } from '../models/access';
import { endpointsOf } from '../models/endpoints';
import { estimateScoring, jsonOfScoringEstimate } from '../workflows/score/estimate';
import { type ScoreRequest, withScoring } from '../workflows/score/prepare';
import { score } from '../workflows/score/score';
import { showBudget, showEstimate } from '../workflows/sweep/wording';
import { accessOf, cancellably, namesIn } from './access';
import { EXIT, paint, printProgress, showFile, showRunCommand, spaced } from './output';
import { sweepProgress } from './progress';
import { exitCodeOfRun, type Reply } from './reply';
import { showRun } from './results';

type Flags = ModelChoices &
  ScoreRequest & { dryRun?: boolean; metrics?: boolean; transcript?: boolean };

/** More conversations than this are told by the triage alone. */
const MAX_LISTED = 10;
const MAX_NOTICES = 20;
const MAX_GROUPS = 20;
/** With no model, fewer are done before any progress could be read. */
const QUICK = 2000;

export function scoreCommand(paths: string[], flags: Flags): Promise<Reply> {
  // Left alone, V8 lets garbage grow to several times what the run holds.
  setFlagsFromString('--heap-growing-percent=30');
  const request = { ...flags, irreversible: namesIn(flags.irreversible ?? []).filter(Boolean) };
  return cancellably((signal) => {
    const access = accessOf(flags, signal);
    return withScoring(paths, request, access, async (scoring): Promise<Reply> => {
      const { dir, problems, header, budget } = scoring;
      const isRead = endpointsOf(scoring.models).length > 0;
      printSome(problems);
      if (flags.resume && !scoring.earlier)
        printProgress('No run has these same logs, rules and reader, so this is a new one.');
      const expected = await estimateScoring(scoring, signal);
      const preview = [showEstimate(expected, 'conversation'), showBudget(budget)].filter(Boolean);
      if (flags.dryRun) {
        printSome(scoring.warnings);
        const exitCode = problems.length > 0 ? EXIT.badInput : EXIT.passed;
        const json = () => jsonOfScoringEstimate(scoring, expected);
        return { json, text: () => preview, exitCode };
      }
      if (isRead) preview.forEach(printProgress);
      const onEpisode = isRead || header.episodes > QUICK ? sweepProgress() : undefined;
      const { run, ...rest } = await score(scoring, { ...access, onEpisode });
      const { warnings, stopped } = rest;
      printSome(warnings);
      if (stopped)
        printProgress(
          `Scoring stopped. ${stopped}\nWhat it finished is stored. To go on, give the same command with --resume.`,
        );
      const brief = header.episodes > MAX_LISTED && !flags.transcript;
      return {
        json: () => ({ ...lazyReport(run), ...rest }),
        text: () => showRun(run, { ...flags, dir, brief, triage: showTriage(run, dir, brief) }),
        exitCode: exitCodeOfRun(run, problems.length > 0),
      };
    });
  });
}

function printSome(notices: readonly string[]): void {
  notices.slice(0, MAX_NOTICES).forEach(printProgress);
  if (notices.length > MAX_NOTICES)
    printProgress(`There are ${notices.length - MAX_NOTICES} more, which --json lists.`);
}

/** Under a list of every conversation, a group needs only its examples' ids. */
function showTriage(run: RunSummary, dir: string, withDetails: boolean): string[] {
  if (run.header.episodes < 2) return [];
  const all = (triageOf(run) ?? []).filter(({ verdict }) => withDetails || verdict === 'failed');
  const failed = all.filter(({ verdict }) => verdict === 'failed');
  const groups = [...failed.slice(0, MAX_GROUPS), ...all.slice(failed.length).slice(0, MAX_GROUPS)];
  const blocks = groups.map(({ verdict, title, count, prompt, examples }) => {
    const place = prompt?.file ? `${showFile(dir, prompt.file)}:${prompt.line}: ` : '';
    return [
      `${paint(verdict === 'failed' ? 'red' : 'yellow', `${count} ${verdict}`)}: ${paint('bold', title)}`,
      prompt && `    ${place}${prompt.guessed ? 'probably ' : ''}"${excerpt(prompt.quote, 300)}"`,
      ...examples.map(({ episode, message, detail }) => {
        const at = message === undefined ? '' : `, message ${message}`;
        return `    ${paint('dim', episode + at)}${withDetails ? `  ${excerpt(detail, 400)}` : ''}`;
      }),
    ].filter((line) => typeof line === 'string');
  });
  const example = failed[0]?.examples[0]?.episode;
  const rest = all.length - groups.length;
  return spaced([
    ...blocks,
    [
      rest > 0 && `There are ${count(rest, 'smaller group')} more, which the reports list.`,
      example !== undefined &&
        `To keep one as a task: ${showRunCommand(dir, 'save', run.header.id)} --episode ID`,
    ],
  ]);
}
