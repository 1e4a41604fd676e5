import { isError } from '../base/text/finding';
import { SetupError } from '../base/text/setup-error';
import type { ModelChoices } from '../models/access';
import { lintPaths } from '../workflows/lint';
import { accessOf } from './access';
import { EXIT } from './exit-codes';
import { printJson, printResult, showFile, showFinding, showFindingCounts } from './output';

export async function lint(
  paths: string[],
  flags: ModelChoices & { review?: boolean; json?: boolean },
): Promise<number> {
  if ((flags.model || flags.baseUrl) && !flags.review)
    throw new SetupError('--model and --base-url are for --review.');
  const found = await lintPaths(
    paths.length > 0 ? paths : ['.'],
    flags.review ? accessOf(flags) : undefined,
  );
  const shown = <Place extends { file: string }>(place: Place) => ({
    ...place,
    file: showFile('.', place.file),
  });
  const findings = found.map((finding) => ({
    ...shown(finding),
    fix: finding.fix && { ...finding.fix, location: shown(finding.fix.location) },
  }));
  if (flags.json) printJson({ findings });
  else
    printResult([
      ...findings.map((finding) => showFinding('.', finding)),
      showFindingCounts(findings),
    ]);
  return findings.some(isError) ? EXIT.failed : EXIT.passed;
}
