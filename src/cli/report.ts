import { statSync } from 'node:fs';
import { SetupError } from '../base/text/setup-error';
import { jsonOfStored } from '../formats/reports/json';
import { isGated } from '../metrics/run-gate';
import { storeFolder } from '../workflows/locate';
import type { ReportRequest } from '../workflows/report';
import { report } from '../workflows/report';
import { EXIT } from './exit-codes';
import { printJson, printProgress, writeOut } from './output';
import { exitCodeOf } from './run-status';

export async function reportCommand(
  name: string | undefined,
  { format, out, suite, json }: ReportRequest & { suite?: string; json?: boolean },
): Promise<number> {
  if (format && json && !out)
    throw new SetupError('--json and --format would both print. Add --out FILE.');
  const isSuite = name !== undefined && statSync(name, { throwIfNoEntry: false })?.isDirectory();
  const request = { run: isSuite ? undefined : name, format, out };
  const { stored, run, render } = await report(storeFolder(isSuite ? name : suite), request);
  if (out) printProgress(`Wrote ${out}`);
  if (json) printJson(await jsonOfStored(run, stored));
  else if (!out) writeOut(await render());
  // Writing a report of a failed run is no failure, unless the suite has a gate.
  return isGated(run) ? exitCodeOf(run, false) : EXIT.passed;
}
