import type { RunEvent } from '../events/events';
import { absorb, emptyRun, type Run } from '../events/run';
import { tally } from '../metrics/tally';
import { outcomeOf } from '../metrics/verdict';
import { describeModel } from '../models/endpoints';
import { type Plan, planRun, type Selection } from '../runner/plan';
import { runPlan } from '../runner/run';
import { RunWriter } from '../store/run-writer';
import { loadSuite } from '../suite/load';
import { isError } from '../text/finding';
import { SetupError } from '../text/setup-error';
import { count } from '../text/wording';
import { EXIT } from './exit-codes';
import { locateSuite } from './locate';
import { printJson, printProgress, printResult, showFinding } from './output';
import { jsonReport, textReport } from './report';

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

  const played = await play(dir, plan, flags);
  if (flags.json) printJson(jsonReport(played, plan));
  else printResult(textReport(played, { dir, plan, transcript: flags.transcript }));

  const { failed, ungraded } = tally([...played.episodes.values()].map(outcomeOf));
  if (failed > 0) return EXIT.failed;
  if (plan.findings.some(isError)) return EXIT.badInput;
  return ungraded > 0 ? EXIT.ungraded : EXIT.passed;
}

function selectionOf(flags: RunFlags, taskIds: readonly string[]): Selection {
  // An id may itself hold a comma.
  const listed = (values?: string[]) =>
    values?.flatMap((value) =>
      taskIds.includes(value) ? value : value.split(',').map((part) => part.trim()),
    );
  const only = (flag: 'modality' | 'injection', supported: string) => {
    const other = listed(flags[flag])?.find((value) => value !== supported);
    if (other !== undefined)
      throw new SetupError(`--${flag} ${other}: this version runs only "${supported}".`);
  };
  only('modality', 'text');
  only('injection', 'none');
  return {
    tasks: listed(flags.task),
    tags: listed(flags.tag),
    personas: listed(flags.persona),
    trials: flags.trials,
  };
}

async function play(dir: string, plan: Plan, flags: RunFlags): Promise<Run> {
  const cancel = new AbortController();
  // Only the first Ctrl+C is caught, so a second one ends the process at once.
  const stop = () => cancel.abort();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  const writer = new RunWriter(dir);
  let played!: Run;
  let finished = 0;
  const emit = (event: RunEvent) => {
    writer.write(event);
    if (event.type === 'run') {
      played = emptyRun(event);
      printProgress(
        `Running ${count(event.episodes, 'episode')} on ${describeModel(event.models.agent)}`,
      );
    }
    absorb(played, event);
    const episode = event.type === 'checked' && played.episodes.get(event.episode);
    if (episode && !played.header.offline) {
      printProgress(
        `[${++finished}/${played.header.episodes}] ${episode.started.task}: ${outcomeOf(episode).verdict}`,
      );
    }
  };
  try {
    await runPlan(plan, {
      overrides: {
        model: flags.model,
        baseUrl: flags.baseUrl,
        defaultBaseUrl: process.env.OPENAI_BASE_URL,
      },
      keys: ({ keyVariable }) => keyVariable && process.env[keyVariable],
      signal: cancel.signal,
      seed: flags.seed,
      concurrency: flags.concurrency,
      emit,
    });
  } finally {
    writer.close();
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
  return played;
}
