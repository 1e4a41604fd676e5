import { SetupError } from '../base/text/setup-error';
import { suggestion } from '../base/text/suggest';
import { jsonReport } from '../formats/reports/json';
import { nobody } from '../grading/reader';
import { chooseJudges, type Endpoint, OFFLINE } from '../models/endpoints';
import { overridesOf } from '../models/overrides';
import { openReaders } from '../runner/readers';
import { readRun } from '../store/run-reader';
import { projectOf } from '../suite/bounds';
import { suiteAround } from '../suite/find';
import { loadSuite } from '../suite/load';
import { scoreFile } from '../workflows/score/score';
import { connectTo, refuseServerWithoutJudge } from './connect';
import { locateSuite } from './locate';
import { printJson, printProgress, printResult, showFinding } from './output';
import { record } from './record';
import { textReport } from './results';
import { exitCodeOf } from './run-status';

interface ScoreFlags {
  tau2Data?: string;
  irreversible?: string[];
  suite?: string;
  task?: string;
  judge?: string[];
  baseUrl?: string;
  concurrency?: number;
  metrics?: boolean;
  transcript?: boolean;
  json?: boolean;
}

const UNREAD = { reader: nobody('No reader was named. Name one with --judge.'), judges: [] };

export async function score(file: string, flags: ScoreFlags): Promise<number> {
  const { tau2Data, task, concurrency, metrics } = flags;
  const suiteDir = flags.suite || task ? locateSuite(flags.suite).dir : suiteAround('.');
  // Loaded as untrusted: scoring a file must not run the code of whatever suite is around, nor
  // let it choose any file of the user's for a judge to be sent.
  const suite = suiteDir ? await loadSuite(suiteDir, { folders: projectOf(suiteDir) }) : undefined;
  for (const finding of suite?.findings ?? [])
    if (finding.rule === 'outside-workspace') printProgress(showFinding(suiteDir ?? '.', finding));
  const ids = suite?.tasks.map(({ id }) => id) ?? [];
  if (task && !ids.includes(task))
    throw new SetupError(`Unknown task "${task}". ${suggestion(task, ids)}`);
  const irreversible = (flags.irreversible ?? []).flatMap((names) =>
    names
      .split(',')
      .map((name) => name.trim())
      .filter(Boolean),
  );
  const judges = judgesOf(flags);

  const dir = suiteDir ?? process.cwd();
  const readers =
    judges.length > 0 ? await openReaders({ judges }, { dir, connect: connectTo }) : UNREAD;
  const { run, result } = await record(dir, (emit, signal) =>
    scoreFile(file, {
      tau2Data,
      suite,
      task,
      irreversible,
      judges,
      readers,
      concurrency,
      emit,
      signal,
    }),
  );
  for (const line of [...result.problems, ...result.warnings]) printProgress(line);
  const transcripts = flags.transcript ? await readRun(dir, run.header.id) : undefined;
  if (flags.json) printJson({ ...jsonReport(run), ...result });
  else printResult(textReport(run, { dir, transcripts, metrics }));
  return exitCodeOf(run, result.problems.length > 0);
}

/** A log may hold real customers' words, so it goes only to a model that the command names. */
function judgesOf(flags: ScoreFlags): Endpoint[] {
  refuseServerWithoutJudge(flags);
  return chooseJudges({}, overridesOf(flags)).filter((judge) => judge !== OFFLINE);
}
