import { mkdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { isError } from '../base/text/finding';
import { slashedPath } from '../base/text/paths';
import { printable } from '../base/text/printable';
import { SetupError, writing } from '../base/text/setup-error';
import { suggestion } from '../base/text/suggest';
import { count, listOf } from '../base/text/wording';
import { baselineReport, isBaseline, readBaseline } from '../formats/reports/baseline';
import { suiteIn } from '../formats/reports/contents';
import { FORMATS, type Format } from '../formats/reports/formats';
import type { RunSummary } from '../metrics/ledger';
import { digestsOf } from '../metrics/run-metrics';
import { taskOf } from '../metrics/totals';
import { storeDir } from '../store/paths';
import { replaceFile } from '../store/replace-file';
import { StoredRuns } from '../store/runs';
import type { StoredRun } from '../store/stored-run';
import { kindOfFile, suiteAround } from '../suite/find';
import { loadSuite } from '../suite/load';

export interface ReportRequest {
  /** Default: the last. */
  run?: string;
  /** A format's name, or its files' ending. Default: that of `out`, or else Markdown. */
  format?: string;
  /** The file to write it to. */
  out?: string;
  /** Paths in the report are from here. Default: the current folder. */
  root?: string;
}

/** Opens a run for a report, and writes that if a file is named. Otherwise it is made only by `render`. */
export async function report(dir: string, request: ReportRequest, runs = new StoredRuns()) {
  const { out, root = process.cwd() } = request;
  const format = formatOf(request);
  const stored = await runs.find(dir, request.run);
  const save = out && (await saverOf(out, format, dir, stored));
  const run = await withTodaysMetrics(await stored.summary(), dir);
  const render = () => renderReport(format, stored, run, { suite: dir, root, assets: __dirname });
  if (!save && format !== 'baseline') return { stored, run, render };
  const text = await render();
  const warning = format === 'baseline' && (await checkCoverage(run, dir, out));
  if (save) save(text);
  return { stored, run, warning, render: async () => text };
}

/** Tells which of the suite's tasks a baseline of this run will not gate, and refuses to drop any that `file` has. */
async function checkCoverage(run: RunSummary, dir: string, file?: string) {
  const { tasks, findings } = await loadSuite(dir);
  const wanted = tasks.filter(({ task }) => !task?.marks?.skip).map(({ id }) => id);
  // The tasks of a file that cannot be read are not known by name.
  const isUnsure = findings.some((one) => isError(one) && kindOfFile(one.file) === 'task');
  const isWanted = (id: string) =>
    wanted.includes(id) || (isUnsure && !tasks.some((one) => one.id === id));
  const digests = digestsOf(run);
  const played = new Set(digests.map(taskOf));
  const lost = tasksOfBaseline(file).filter((id) => !played.has(id) && isWanted(id));
  if (lost.length > 0)
    throw new SetupError(
      `No baseline was written. ${file} has ${listOf(lost, 'and')}, which the run ${run.header.id} did not play. Play the whole suite, or delete the file if that is meant.`,
    );
  const graded = new Set(digests.filter(({ verdict }) => verdict !== 'ungraded').map(taskOf));
  const ungated = wanted.filter((id) => !graded.has(id));
  return (
    ungated.length > 0 &&
    `This baseline will not gate ${count(ungated.length, 'task')} with no graded trial in the run: ${ungated.join(', ')}.`
  );
}

/** One that is damaged gates none, and writing it again is the remedy. */
function tasksOfBaseline(file?: string): string[] {
  try {
    return file && statSync(file).isFile()
      ? [...new Set(digestsOf(readBaseline(file)).map(taskOf))]
      : [];
  } catch {
    return [];
  }
}

/** Thresholds and weights are the suite's as they now stand, so that a gate can be tried on a stored run. */
export async function withTodaysMetrics(run: RunSummary, dir: string): Promise<RunSummary> {
  const { config } = (suiteAround(dir) && (await loadSuite(dir))) || {};
  return config ? { ...run, header: { ...run.header, metrics: config.metrics } } : run;
}

function formatOf({ format, out }: ReportRequest): Format {
  const known = Object.keys(FORMATS) as Format[];
  const name = `.${basename(out ?? '').toLowerCase()}`;
  if (!format) return known.find((one) => name.endsWith(`.${FORMATS[one]}`)) ?? 'markdown';
  const chosen = known.find((one) =>
    [one, FORMATS[one]].some((word) => word === format.toLowerCase()),
  );
  if (!chosen) throw new SetupError(`Unknown format "${format}". ${suggestion(format, known)}`);
  return chosen;
}

/** A report takes the place of an earlier one, and never of what the user wrote or stored. */
async function demandReplaceable(
  file: string,
  format: Format,
  dir: string,
  stored: StoredRun,
): Promise<void> {
  const target = writing(file, () => statSync(file, { throwIfNoEntry: false }));
  const isTarget = (path: string) => {
    const other = statSync(path, { throwIfNoEntry: false });
    return other && other.ino === target?.ino && other.dev === target.dev;
  };
  const real = target?.isFile() ? realpathSync(file) : resolve(file);
  const isReport = Object.values(FORMATS).some((ending) => real.endsWith(`.${ending}`));
  // A module's imports are known only by running it, and a broken suite names none of its files.
  const isSource = target && /\.(?:[cm]?[jt]sx?|ya?ml|toml|prompty)$/i.test(real);
  const isStored = real.split(sep).includes(basename(storeDir(dir))) && !isReport;
  const written = (await stored.preamble()).flatMap((event) =>
    event.type === 'written' ? event.files.map(({ file }) => file) : [],
  );
  const files = [resolve(stored.file)];
  for (const suite of target ? new Set([dir, suiteAround(dirname(real)) ?? dir]) : [])
    files.push(
      ...[...written, ...(await loadSuite(suite, {})).files].map((one) => resolve(suite, one)),
    );
  if (isStored || isSource || kindOfFile(real) || files.some(isTarget))
    throw new SetupError(
      `${file} belongs to the suite or to its runs. Give the report another name.`,
    );
  if (format !== 'baseline' && target?.isFile() && writing(file, () => isBaseline(file)))
    throw new SetupError(`${file} is a baseline. Give the report another name.`);
}

/** Gives the way to write a report to `file`, or refuses that before the report is made. */
export async function saverOf(file: string, format: Format, dir: string, stored: StoredRun) {
  await demandReplaceable(file, format, dir, stored);
  return (text: string) =>
    writing(file, () => {
      mkdirSync(dirname(file), { recursive: true });
      replaceFile(file, text);
    });
}

/** Paths in the report are from `root`, and `assets` holds the built page. */
export async function renderReport(
  format: Format,
  stored: StoredRun,
  run: RunSummary,
  { suite, root, assets }: Record<'suite' | 'root' | 'assets', string>,
): Promise<string> {
  const pathOf = (file: string) => slashedPath(root, resolve(suite, file));
  const input = { run, pathOf, ...suiteIn(await stored.preamble()) };
  const render: Record<Format, () => Promise<string>> = {
    html: async () => (await import('../formats/reports/html')).htmlReport(run, stored, assets),
    markdown: async () =>
      (await import('../formats/reports/markdown')).markdownReport(input, stored),
    junit: async () => (await import('../formats/reports/junit')).junitReport(input, stored),
    csv: async () => (await import('../formats/reports/csv')).csvReport(run),
    sarif: async () => (await import('../formats/reports/sarif')).sarifReport(input),
    baseline: () => baselineReport(input, stored),
  };
  const text = await render[format]();
  // The page's own script is under a hash, so that report cleans its data itself.
  return format === 'html' ? text : printable(text);
}
