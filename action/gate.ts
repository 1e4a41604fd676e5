// Which commands a job runs, and what their results come to.

import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { groupBy } from '../src/base/data/collections';
import type { Finding } from '../src/base/text/finding';
import { slashedPath } from '../src/base/text/paths';
import { SetupError } from '../src/base/text/setup-error';
import { listOf, messageOf } from '../src/base/text/wording';
import { EXIT, quoted } from '../src/cli/output';
import type { jsonReport } from '../src/formats/reports/json';
import type { Comparison } from '../src/metrics/compare/comparison';
import { cacheDir, runFile } from '../src/store/paths';
import type { Job } from './job';
import { rehearse } from './rehearse';
import { type Annotation, setOutputs } from './runner';

export interface Result {
  code: number;
  /** What the report does not say, as plain text. */
  notes: string[];
  annotations: Annotation[];
  /** In Markdown. */
  report?: string;
}

type Run = ReturnType<typeof jsonReport> & {
  stopped?: string;
  spent?: { calls: number; cost: number | null };
};
type Place = Pick<Finding, 'file' | 'line'>;
type Sarif = { runs: [{ results: SarifResult[] }] };
interface SarifResult {
  ruleId: string;
  level: string;
  message: { text: string };
  locations: [
    { physicalLocation: { artifactLocation: { uri: string }; region: { startLine: number } } },
  ];
}

const LEVELS = { error: 'error', warning: 'warning', info: 'notice' } as const;

export async function gate(job: Job): Promise<Result> {
  try {
    const result = await (job.hasSecrets ? playAndJudge(job) : lintAndCheck(job));
    return { ...result, annotations: joined(result.annotations) };
  } catch (thrown) {
    const findings = thrown instanceof SetupError ? thrown.findings : [];
    const annotations = findings.map((finding) => annotationOf(job, finding));
    return { code: EXIT.badInput, notes: [messageOf(thrown)], annotations };
  }
}

async function lintAndCheck(job: Job): Promise<Result> {
  const why =
    'No episode was played, so this says nothing of how the agent behaves: forks and Dependabot get no secrets. To have it swept, a maintainer who has read the change can push it to a branch of this repository.';
  if (job.shard) return { code: EXIT.passed, notes: [why], annotations: [] };
  const lint = await rehearse<{ findings: Finding[] }>('lint', job.dir);
  const check = await rehearse<{ findings: Finding[] }>('check', job.suite);
  const annotations = [
    // Lint's paths start at the current folder.
    ...lint.json.findings.map((finding) => ({ ...finding, file: resolve(finding.file) })),
    ...check.json.findings,
  ].map((finding) => annotationOf(job, finding));
  const notes = [`Only lint and check ran. ${why}`];
  return { code: firstOf([lint.code, check.code]), notes, annotations };
}

async function playAndJudge(job: Job): Promise<Result> {
  const baseline = resolve(job.baseline ?? join(job.dir, 'rehearse.baseline.json'));
  const hasBaseline = existsSync(baseline);
  if (job.baseline && !hasBaseline) throw new SetupError(`There is no baseline ${job.baseline}.`);

  const { code, json: run } = await (job.merge ? merge(job) : sweep(job));
  // Artifacts leave out what is in a hidden folder.
  const upload = join(job.work, `${run.run}.jsonl`);
  copyFileSync(runFile(job.dir, run.run), upload);
  setOutputs({ run: upload });
  if (job.shard) {
    const notes = [`Shard ${job.shard} is stored. The job with "merge" decides.`];
    return { code: EXIT.passed, notes, annotations: [] };
  }

  const { stopped } = run;
  const judged = await (hasBaseline
    ? againstBaseline(job, run, baseline, job.confirm && !stopped)
    : onItsOwn(job, run, baseline, code));
  // No baseline excuses these.
  const faults: [code: number, note: string][] = [];
  for (const { holds, message } of run.gate ?? [])
    if (holds === false) faults.push([EXIT.failed, `Gate failed: ${message}`]);
    else if (holds === null) faults.push([EXIT.ungraded, `Gate undecided: ${message}`]);
  if (run.skipped.length > 0)
    faults.push([EXIT.badInput, `Errors kept ${listOf(run.skipped, 'and')} from running.`]);
  else if (code === EXIT.badInput) faults.push([code, "The suite's files have errors."]);
  if (stopped)
    faults.push([
      EXIT.ungraded,
      `The sweep stopped before its end. ${stopped} Run the workflow again to go on from the cache.`,
    ]);
  return {
    ...judged,
    code: firstOf([judged.code, ...faults.map(([code]) => code)]),
    notes: [...faults.map(([, note]) => note), ...judged.notes],
    annotations: [...judged.annotations, ...run.findings.map((one) => annotationOf(job, one))],
  };
}

/** A prompt may tell the time, which a sweep takes from the run before. So the cache holds that run. */
async function sweep(job: Job) {
  const [kept, lent] = [join(cacheDir(job.dir), 'last-sweep'), runFile(job.dir, 'from-cache')];
  if (existsSync(kept)) copy(kept, lent);
  const flags = [...job.args, ...limitFlags(job), ...(job.shard ? ['--shard', job.shard] : [])];
  const swept = await rehearse<Run>('sweep', job.suite, ...flags).finally(() =>
    rmSync(lent, { force: true }),
  );
  if (!swept.json.run) throw new SetupError('The sweep stored no run. Check the input "args".');
  copy(runFile(job.dir, swept.json.run), kept);
  return swept;
}

function merge({ downloads, dir }: Job) {
  if (!existsSync(downloads))
    throw new SetupError(
      'No shard arrived. This job "needs" those with "shard", and the same "suite" and "name".',
    );
  return rehearse<Run>('merge', downloads, '--suite', dir);
}

async function againstBaseline(job: Job, run: Run, baseline: string, confirm: boolean) {
  const out = join(job.work, 'report.md');
  const { code, json } = await rehearse<Comparison>(
    'compare',
    ...[baseline, run.run, '--suite', job.dir, '--out', out],
    ...(confirm ? ['--confirm', ...modelFlags(job), ...limitFlags(job, run.spent)] : []),
  );
  const annotations = json.regressions.flatMap(({ message, location, prompt }) => {
    const places = [prompt, location].filter((place) => place !== undefined);
    const annotation: Annotation = { level: 'error', title: 'Regression', message };
    return places.length > 0
      ? places.map((at) => ({ ...annotation, ...placeOf(job, at) }))
      : annotation;
  });
  return { code, notes: [], annotations, report: readFileSync(out, 'utf8') };
}

async function onItsOwn(job: Job, run: Run, baseline: string, code: number): Promise<Result> {
  const written = async (name: string) => {
    await rehearse('report', run.run, '--suite', job.dir, '--out', join(job.work, name));
    return readFileSync(join(job.work, name), 'utf8');
  };
  const sarif: Sarif = JSON.parse(await written('report.sarif'));
  const annotations = sarif.runs[0].results.map(({ ruleId, level, message, locations }) => {
    const { artifactLocation, region } = locations[0].physicalLocation;
    const file = resolve(decodeURIComponent(artifactLocation.uri));
    return {
      // A gate that holds allows some failures.
      level: level === 'error' && code === EXIT.failed ? LEVELS.error : LEVELS.warning,
      title: ruleId,
      message: message.text.replace(/\\(.)/g, '$1'),
      ...placeOf(job, { file, line: region.startLine }),
    };
  });
  const typed = (path: string) => quoted(slashedPath(job.root, path) || '.');
  const note = [
    "There is no baseline, so the sweep's own result decides. To be stopped only by what gets worse, commit the file that these write:",
    ['rehearse sweep', typed(job.suite), ...job.args].join(' '),
    `rehearse report --suite ${typed(job.dir)} --format baseline --out ${typed(baseline)}`,
  ].join('\n');
  return { code, notes: [note], annotations, report: await written('report.md') };
}

/** Those of the sweep's flags that confirming needs too. */
function modelFlags({ args }: Job): string[] {
  const shared = /^--(?:model|base-url|api-key-env|judge|concurrency)(?:=|$)/;
  return args.flatMap((arg, at) =>
    shared.test(arg) ? args.slice(at, at + (arg.includes('=') ? 1 : 2)) : [],
  );
}

/** The limits are the whole job's, so a later command gets what is left of them. */
function limitFlags({ maxCost, maxCalls }: Job, spent?: Run['spent']): string[] {
  const flag = (name: string, limit: string, used?: number | null) =>
    limit ? [name, used ? String(Math.max(0, Number(limit.replace('$', '')) - used)) : limit] : [];
  return [
    ...flag('--max-cost', maxCost, spent?.cost),
    ...flag('--max-calls', maxCalls, spent?.calls),
  ];
}

/** Exit codes apply in the order 1, 2, 3, and else 0. */
function firstOf(codes: readonly number[]): number {
  return codes.filter((code) => code !== EXIT.passed).sort()[0] ?? EXIT.passed;
}

/** Only ten of a level show, so those of one line and title become one. */
function joined(annotations: readonly Annotation[]): Annotation[] {
  const alike = groupBy(annotations, ({ file, line, title }) => `${file}:${line} ${title}`);
  return [...alike.values()].map((own) => ({
    ...(own[0] as Annotation),
    message: [...new Set(own.map(({ message }) => message))].join('\n'),
  }));
}

function annotationOf(job: Job, finding: Finding): Annotation {
  const { severity, message, rule } = finding;
  return { level: LEVELS[severity], title: rule, message, ...placeOf(job, finding) };
}

function placeOf({ root, dir }: Job, { file, line }: Place): Place {
  return { file: slashedPath(root, resolve(dir, file)), line };
}

function copy(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, to);
}
