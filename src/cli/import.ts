import { resolve } from 'node:path';
import { count } from '../base/text/wording';
import { importTau2 } from '../workflows/import/import';
import { EXIT } from './exit-codes';
import { printJson, printProgress, printResult, showFile } from './output';

export async function importSuite(
  dataDir: string,
  flags: { domain: string; out: string; json?: boolean },
): Promise<number> {
  const imported = await importTau2(dataDir, flags.domain, resolve(flags.out));
  const { dir, tasks, notes, problems } = imported;
  for (const problem of problems) printProgress(problem);
  if (flags.json) printJson(imported);
  else
    printResult([
      `Imported ${count(tasks, 'task')} into ${showFile(dir, '')}.`,
      ...notes.map((note) => `- ${note}`),
    ]);
  return problems.length > 0 ? EXIT.badInput : EXIT.passed;
}
