import { count, excerpt } from '../base/text/wording';
import type { Blame } from '../events/blame';
import { showCost } from '../models/prices';
import { blame, jsonOfBlame } from '../workflows/blame/blame';
import { type BlameRequest, prepareBlame } from '../workflows/blame/prepare';
import {
  OFFLINE_BLAME,
  showEvidence,
  showOutcome,
  showPrice,
  showSearch,
} from '../workflows/blame/wording';
import type { EpisodeFlags } from './access';
import { cancellably, reopenNamed } from './access';
import { EXIT } from './exit-codes';
import { paint, printJson, printProgress, printResult, showFile } from './output';
import { withFindings } from './selection';

const TELL_EVERY = 20;

export function blameCommand(
  name: string | undefined,
  flags: EpisodeFlags & BlameRequest & { dryRun?: boolean },
): Promise<number> {
  return cancellably(async (signal) => {
    const reopened = await reopenNamed(name, flags, signal);
    const { dir } = reopened.loaded;
    const open = await withFindings(dir, prepareBlame(reopened, flags), ({ plan }) => plan);
    const { estimate } = open;
    const lines = [showSearch(estimate), showPrice(estimate)];
    if (flags.dryRun) {
      if (flags.json) printJson({ dryRun: true, ...estimate });
      else printResult(lines);
      return EXIT.passed;
    }
    lines.forEach(printProgress);
    const found = await blame(open, (samples) => {
      if (!estimate.offline && samples % TELL_EVERY === 0)
        printProgress(`${samples} samples so far`);
    });
    if (flags.json) printJson(jsonOfBlame(found));
    else printResult(showBlame(dir, found));
    return ['stopped', 'inconclusive'].includes(found.outcome) ? EXIT.ungraded : EXIT.passed;
  });
}

function showBlame(dir: string, found: Blame): string[] {
  const { causes, offline, calls, cost, model } = found;
  return [
    paint('bold', showOutcome(found)),
    ...causes.map(
      (cause) =>
        `${showFile(dir, cause.file)}:${cause.line}: ${excerpt(cause.text, 600)}\n    ${showEvidence(cause)}`,
    ),
    offline
      ? OFFLINE_BLAME
      : paint('dim', `${count(calls, 'call')} to ${model}, cost ${showCost(cost)}`),
  ];
}
