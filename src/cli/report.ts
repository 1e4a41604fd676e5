import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { FORMATS, type Format } from '../report/formats';
import { renderReport } from '../report/report';
import { isGated } from '../report/run-gate';
import { withTodaysMetrics } from '../report/today';
import { findRun } from '../store/find-run';
import { StoredRun } from '../store/stored-run';
import { SetupError } from '../text/setup-error';
import { suggestion } from '../text/suggest';
import { messageOf } from '../text/wording';
import { EXIT } from './exit-codes';
import { printJson, printProgress } from './output';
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
  const run = await withTodaysMetrics(await stored.summary(), dir);

  const render = () =>
    renderReport(format, stored, run, { suite: dir, root: process.cwd(), assets: __dirname });
  if (out) save(out, await render());
  if (json) printJson(await jsonOfStored(run, stored));
  else if (!out) process.stdout.write(await render());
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

function save(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (thrown) {
    throw new SetupError(`Cannot write ${file}: ${messageOf(thrown)}`);
  }
  printProgress(`Wrote ${file}`);
}
