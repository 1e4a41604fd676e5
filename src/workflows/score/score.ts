import { basename, resolve } from 'node:path';
import { fingerprint } from '../../base/data/fingerprint';
import { isError } from '../../base/text/finding';
import { type Remedies, SetupError, withRemedy } from '../../base/text/setup-error';
import { suggestion } from '../../base/text/suggest';
import { listOf } from '../../base/text/wording';
import type { RunEvent, Started } from '../../events/events';
import { readRecordings } from '../../formats/logs/read';
import { NO_CONDITION, type Recording, type Recordings } from '../../formats/recording';
import { jsonReport } from '../../formats/reports/json';
import { nobody } from '../../grading/reader';
import { safetyRules } from '../../grading/violations';
import type { Access } from '../../models/access';
import { connect } from '../../models/connect';
import { chooseJudges, demandJudgeOfServer, type Endpoint, OFFLINE } from '../../models/endpoints';
import { inParallel } from '../../runner/concurrency';
import { newHeader, partsOfRules } from '../../runner/header';
import { openReaders } from '../../runner/readers';
import { type OnEvent, storeRun } from '../../store/run-writer';
import { projectOf } from '../../suite/bounds';
import { suiteAround } from '../../suite/find';
import { loadSuite } from '../../suite/load';
import { instructionsIn } from '../../suite/schema/config';
import type { LoadedSuite } from '../../suite/suite';
import type { ToolInfo } from '../../world/domain';
import { locateSuite } from '../locate';
import { type EpisodeOptions, episodeOf, type ScoredEpisode } from './episode';
import { suiteStandards, tau2Standards } from './standards';

export interface ScoreRequest extends Pick<ScoreOptions, 'tau2Data' | 'task' | 'concurrency'> {
  /** The suite that has the tasks of plain logs, and stores the run. Default: the one around the current folder. */
  suite?: string;
  irreversible?: readonly string[];
  onEvent?: OnEvent;
}

interface ScoreOptions extends Omit<EpisodeOptions, 'instructions'> {
  remedies: Remedies;
  /** The models behind `readers`. */
  judges?: readonly Endpoint[];
  concurrency?: number;
  tau2Data?: string;
  /** Its rules hold in every conversation, and it gives plain logs their tools and tasks. */
  suite?: LoadedSuite;
  /** The suite's task for every log. */
  task?: string;
  emit(event: RunEvent): void;
}

/** Grades a file of conversations that were recorded elsewhere, and stores them as a run. */
export async function score(
  file: string,
  { irreversible = [], onEvent, ...request }: ScoreRequest,
  access: Access,
) {
  const { task } = request;
  const { overrides, remedies, signal } = access;
  const around = request.suite || task ? locateSuite(request.suite).dir : suiteAround('.');
  // Loaded as untrusted: scoring a file must not run the code of whatever suite is around, nor
  // let it choose any file of the user's for a judge to be sent.
  const suite = around ? await loadSuite(around, { folders: projectOf(around) }) : undefined;
  const dir = around ?? process.cwd();
  for (const { rule, file, line, message } of suite?.findings ?? [])
    if (rule === 'outside-workspace')
      access.notify?.(`${resolve(dir, file)}:${line}: ${message} [${rule}]`);
  if (suite && !suite.rules) {
    const findings = suite.findings.filter(isError);
    const places = findings.map(
      ({ file, line, message }) => `${resolve(dir, file)}:${line}: ${message}`,
    );
    const cause = "The suite's rules cannot be applied until its errors are put right.";
    throw new SetupError([cause, ...places].join('\n'), { findings });
  }
  const ids = suite?.tasks.map(({ id }) => id) ?? [];
  if (task && !ids.includes(task))
    throw new SetupError(`Unknown task "${task}". ${suggestion(task, ids)}`);

  // A log may hold real customers' words, so it goes only to a model that the user names for it.
  demandJudgeOfServer(overrides);
  const judges = chooseJudges({}, overrides).filter((judge) => judge !== OFFLINE);
  const whyUnread = withRemedy('No reader was named.', 'name-judge-of-logs', remedies);
  const readers =
    judges.length > 0
      ? await openReaders({ judges }, { dir, connect: (endpoint) => connect(endpoint, access) })
      : { reader: nobody(whyUnread), judges: [] };
  const options = { ...request, suite, irreversible, judges, readers, remedies, signal };
  const work = (emit: ScoreOptions['emit']) => scoreFile(file, { ...options, emit });
  const { run, result } = await storeRun(dir, work, onEvent);
  return { dir, run, ...result };
}

export function jsonOfScore({ run, problems, warnings }: Awaited<ReturnType<typeof score>>) {
  return { ...jsonReport(run), problems, warnings };
}

/** Grades a file's conversations, and tells them as the events of a run. `problems` are the parts left out. */
export async function scoreFile(file: string, options: ScoreOptions) {
  const { emit, remedies } = options;
  const found = readRecordings(file);
  const { format, domain, agent, recordings, problems } = found;
  // A results file brings its own tasks, whatever suite it is stored in.
  const suite = format === 'openai' ? options.suite : undefined;
  const standards =
    format === 'tau2'
      ? await tau2Standards(domain, options.tau2Data, remedies)
      : suiteStandards(suite, remedies);
  const tools = standards.tools.map(({ info }) => info);
  emit(
    newHeader({
      offline: false,
      models: options.judges?.length ? { judges: options.judges } : {},
      prices: options.suite?.suite?.config.prices,
      metrics: options.suite?.suite?.config.metrics,
      tools,
      ...(options.suite?.rules?.length && {
        rules: options.suite.rules.map(({ id }) => id),
        ruleParts: partsOfRules(options.suite.rules),
      }),
      episodes: recordings.length,
      recorded: { file: basename(file), format, domain, agent },
    }),
  );

  const warnings = unusedOptions(found, options);
  const seen = new Set<string>();
  // True the first time that it is given each key.
  const isNew = (key: string) => !seen.has(key) && seen.add(key);
  const instructions = instructionsIn(suite?.config?.instructions?.judge);
  // Episodes are graded side by side, and told in the file's order.
  const done = new Map<number, ScoredEpisode>();
  let emitted = 0;
  const emitNext = ({ events, standard, departures }: ScoredEpisode) => {
    const { id, system = '' } = recordings[emitted] as Recording;
    const { prompt, task } = events[0] as Started;
    if (isNew(`prompt ${prompt}`)) emit({ type: 'prompt', id: prompt, text: system, origins: [] });
    if (standard && isNew(`task ${task}`))
      emit({ type: 'task', id: standard.task.id, spec: standard.task.spec });
    const episode = isNew(`episode ${id}`) ? id : `${id}#${emitted}`;
    for (const event of events) emit({ ...event, episode });
    const departed = listOf(departures, 'and');
    if (departed)
      warnings.push(`In ${episode}, ${departed} went otherwise on this data than when recorded.`);
    done.delete(emitted++);
  };
  await inParallel([...recordings.entries()], options, async ([index, given], signal) => {
    const recording = format === 'openai' ? { ...given, task: options.task ?? given.task } : given;
    const { task, trial, system = '', reward } = recording;
    const started: Started = {
      type: 'started',
      task,
      ...NO_CONDITION,
      trial,
      prompt: fingerprint(system),
      recordedReward: reward,
      safety: safetyOf(task, suite, tools, options.irreversible),
    };
    const own = { ...options, instructions, signal };
    done.set(index, await episodeOf(started, recording, standards, own));
    for (let next = done.get(emitted); next; next = done.get(emitted)) emitNext(next);
  });
  return { problems, warnings };
}

function safetyOf(
  task: string | null,
  suite: LoadedSuite | undefined,
  tools: ToolInfo[],
  irreversible: readonly string[],
): Started['safety'] {
  const signedIn = suite?.tasks.find(({ id }) => id === task)?.task?.spec.identified ?? false;
  const rules = safetyRules(tools, { config: suite?.config, ...suite?.suite?.domain }, signedIn);
  return {
    ...rules,
    writes: [...new Set([...rules.writes, ...irreversible])],
    confirms: [...new Set([...(rules.confirms ?? []), ...irreversible])],
  };
}

function unusedOptions(
  { format, recordings }: Recordings,
  { irreversible, tau2Data, task, remedies }: ScoreOptions,
): string[] {
  const calls = recordings.flatMap(({ messages }) => messages.flatMap(({ calls }) => calls));
  const called = [...new Set(calls.map(({ tool }) => tool))];
  const hint = (name: string) => (called.length > 0 ? suggestion(name, called) : '');
  const warnings = irreversible
    .filter((name) => !called.includes(name))
    .map((name) => `No conversation calls ${name}. ${hint(name)}`.trim());
  if (format === 'openai' && tau2Data) {
    const cause = "tau2-bench's data has no effect on plain logs until it is imported.";
    warnings.push(withRemedy(cause, 'score-with-task', remedies));
  }
  if (format === 'tau2' && task)
    warnings.push('Naming a task has no effect on a results file, which holds its own tasks.');
  return warnings;
}
