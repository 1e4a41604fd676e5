import { mkdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, extname, resolve, sep } from 'node:path';
import { SetupError } from '../base/text/setup-error';
import { suggestion } from '../base/text/suggest';
import { messageOf } from '../base/text/wording';
import { FORMATS, type Format } from '../formats/reports/formats';
import { renderReport } from '../formats/reports/report';
import { isGated } from '../metrics/run-gate';
import { findRun } from '../store/find-run';
import { storeOf } from '../store/paths';
import { replaceFile } from '../store/replace-file';
import { StoredRun } from '../store/stored-run';
import { kindOfFile } from '../suite/file-kinds';
import { suiteAround } from '../suite/find';
import { loadSuite } from '../suite/load';
import { withTodaysMetrics } from '../workflows/report/today';
import { EXIT } from './exit-codes';
import { printJson, printProgress, writeOut } from './output';
import { exitCodeOf } from './run-status';
import { jsonOfStored, storeFolder } from './stored';

interface ReportFlags {
  format?: string;
  out?: string;
  suite?: string;
  json?: boolean;
}

export async function report(name: string | undefined, flags: ReportFlags): Promise<number> {
  const { out, json } = flags;
  const format = formatOf(flags);
  const isSuite = name !== undefined && statSync(name, { throwIfNoEntry: false })?.isDirectory();
  const dir = storeFolder(isSuite ? name : flags.suite);
  const stored = new StoredRun(await findRun(dir, isSuite ? 'last' : (name ?? 'last')));
  if (out) await demandReplaceable(out, dir, stored);
  const run = await withTodaysMetrics(await stored.summary(), dir);

  const render = () =>
    renderReport(format, stored, run, { suite: dir, root: process.cwd(), assets: __dirname });
  if (out) save(out, await render());
  if (json) printJson(await jsonOfStored(run, stored));
  else if (!out) writeOut(await render());
  // Writing a report of a failed run is no failure, unless the suite has a gate.
  return isGated(run) ? exitCodeOf(run, false) : EXIT.passed;
}

function formatOf({ format, out, json }: ReportFlags): Format {
  const known = Object.keys(FORMATS) as Format[];
  if (format && json && !out)
    throw new SetupError('--json and --format would both print. Add --out FILE.');
  const ending = extname(out ?? '').toLowerCase();
  if (!format) return known.find((one) => `.${FORMATS[one]}` === ending) ?? 'markdown';
  const chosen = known.find((one) =>
    [one, FORMATS[one]].some((word) => word === format.toLowerCase()),
  );
  if (!chosen) throw new SetupError(`Unknown format "${format}". ${suggestion(format, known)}`);
  return chosen;
}

/** A report takes the place of an earlier one, and never of what the user wrote or stored. */
async function demandReplaceable(file: string, dir: string, stored: StoredRun): Promise<void> {
  const target = statSync(file, { throwIfNoEntry: false });
  const isTarget = (path: string) => {
    const other = statSync(path, { throwIfNoEntry: false });
    return other && other.ino === target?.ino && other.dev === target.dev;
  };
  const real = target?.isFile() ? realpathSync(file) : resolve(file);
  const isReport = Object.values(FORMATS).some((ending) => extname(real) === `.${ending}`);
  // A module's imports are known only by running it, and a broken suite names none of its files.
  const isSource = target && /\.(?:[cm]?[jt]sx?|ya?ml|toml|prompty)$/i.test(real);
  const isStored = real.split(sep).includes(basename(storeOf(dir))) && !isReport;
  const written = (await stored.preamble()).flatMap((event) =>
    event.type === 'written' ? event.files.map(({ file }) => file) : [],
  );
  const files = [resolve(stored.file)];
  for (const suite of target ? new Set([dir, suiteAround(dirname(real)) ?? dir]) : [])
    files.push(
      ...[...written, ...(await loadSuite(suite, {})).files].map((one) => resolve(suite, one)),
    );
  if (isStored || isSource || kindOfFile(real) || files.some(isTarget))
    throw new SetupError(`${file} belongs to the suite or to its runs. Give --out another name.`);
}

function save(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    replaceFile(file, text);
  } catch (thrown) {
    throw new SetupError(`Cannot write ${file}: ${messageOf(thrown)}`);
  }
  printProgress(`Wrote ${file}`);
}
