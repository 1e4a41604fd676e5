import { checkSuite } from '../runner/check';
import { loadSuite } from '../suite/load';
import { isError } from '../text/finding';
import { count } from '../text/wording';
import { EXIT } from './exit-codes';
import { locateSuite } from './locate';
import { printJson, printResult, showFinding, showFindingCounts } from './output';

export async function check(
  path: string | undefined,
  options: { suite?: string; json?: boolean },
): Promise<number> {
  const { dir } = locateSuite(path ?? options.suite);
  const loaded = await loadSuite(dir, { trusted: true });
  const findings = await checkSuite(loaded, new AbortController().signal);
  const summary = `${count(loaded.tasks.length, 'task')}: ${showFindingCounts(findings)}`;
  if (options.json) printJson({ findings });
  else printResult([...findings.map((finding) => showFinding(dir, finding)), summary]);
  return findings.some(isError) ? EXIT.failed : EXIT.passed;
}
