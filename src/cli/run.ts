import { jsonReport } from '../report/json';
import { planRun, type Selection } from '../runner/plan';
import { runPlan } from '../runner/run';
import { readRun } from '../store/run-reader';
import { INJECTIONS, MODALITIES } from '../suite/axes';
import { loadSuite } from '../suite/load';
import { isError } from '../text/finding';
import { SetupError } from '../text/setup-error';
import { suggestion } from '../text/suggest';
import { locateSuite } from './locate';
import { printJson, printProgress, printResult, showFinding } from './output';
import { environmentKeys, record } from './record';
import { exitCodeOf, findingsOf, textReport } from './report';

interface RunFlags {
  task?: string[];
  tag?: string[];
  persona?: string[];
  modality?: string[];
  injection?: string[];
  trials?: number;
  model?: string;
  baseUrl?: string;
  concurrency?: number;
  seed?: number;
  transcript?: boolean;
  json?: boolean;
}

export async function run(path: string | undefined, flags: RunFlags): Promise<number> {
  const { dir, within } = locateSuite(path);
  const loaded = await loadSuite(dir, { trusted: true });
  const selection = {
    ...selectionOf(
      flags,
      loaded.tasks.map(({ id }) => id),
    ),
    within,
  };
  const plan = await planRun(loaded, selection, new AbortController().signal).catch((thrown) => {
    for (const finding of thrown instanceof SetupError ? thrown.findings : [])
      printProgress(showFinding(dir, finding));
    throw thrown;
  });
  for (const finding of plan.findings) printProgress(showFinding(dir, finding));

  const { model, baseUrl, seed, concurrency, transcript } = flags;
  const overrides = { model, baseUrl, defaultBaseUrl: process.env.OPENAI_BASE_URL };
  const { run } = await record(dir, (emit, signal) =>
    runPlan(plan, {
      overrides,
      keys: environmentKeys,
      signal,
      seed,
      concurrency,
      emit,
      notify: printProgress,
    }),
  );
  const transcripts = transcript ? await readRun(dir, run.header.id) : undefined;
  if (flags.json)
    printJson(jsonReport(run, { skipped: plan.skipped, findings: findingsOf(run, plan) }));
  else printResult(textReport(run, { dir, plan, transcripts }));
  return exitCodeOf(run, plan.findings.some(isError));
}

function selectionOf(flags: RunFlags, taskIds: readonly string[]): Selection {
  // An id may itself hold a comma.
  const listed = (values?: string[]) =>
    values?.flatMap((value) =>
      taskIds.includes(value) ? value : value.split(',').map((part) => part.trim()),
    );
  const among = <Name extends string>(flag: 'modality' | 'injection', known: readonly Name[]) =>
    listed(flags[flag])?.map((typed) => {
      const name = known.find((one) => one === typed.toLowerCase());
      if (!name) throw new SetupError(`Unknown ${flag} "${typed}". ${suggestion(typed, known)}`);
      return name;
    });
  return {
    tasks: listed(flags.task),
    tags: listed(flags.tag),
    personas: listed(flags.persona),
    modalities: among('modality', MODALITIES),
    injections: among('injection', INJECTIONS),
    trials: flags.trials,
  };
}
