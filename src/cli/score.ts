import type { ModelChoices } from '../models/access';
import { readRun } from '../store/run-reader';
import type { ScoreRequest } from '../workflows/score/score';
import { jsonOfScore, score } from '../workflows/score/score';
import { accessOf, cancellably, runProgress } from './access';
import { printJson, printProgress, printResult } from './output';
import { textReport } from './results';
import { exitCodeOf } from './run-status';

interface ScoreFlags extends ModelChoices, ScoreRequest {
  metrics?: boolean;
  transcript?: boolean;
  json?: boolean;
}

export async function scoreCommand(file: string, flags: ScoreFlags): Promise<number> {
  const irreversible = (flags.irreversible ?? [])
    .flatMap((names) => names.split(',').map((name) => name.trim()))
    .filter(Boolean);
  const scored = await cancellably((signal) =>
    score(file, { ...flags, irreversible, onEvent: runProgress() }, accessOf(flags, signal)),
  );
  const { dir, run, problems, warnings } = scored;
  for (const line of [...problems, ...warnings]) printProgress(line);
  const transcripts = flags.transcript ? await readRun(dir, run.header.id) : undefined;
  if (flags.json) printJson(jsonOfScore(scored));
  else printResult(textReport(run, { dir, transcripts, metrics: flags.metrics }));
  return exitCodeOf(run, problems.length > 0);
}
