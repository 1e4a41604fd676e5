import { SetupError } from '../base/text/setup-error';
import { count, excerpt } from '../base/text/wording';
import type { Blame } from '../events/blame';
import { showCost } from '../models/prices';
import { storeBlame } from '../store/blames';
import { blame as findCauses } from '../workflows/blame/blame';
import { type BlameRequest, prepareBlame } from '../workflows/blame/prepare';
import {
  OFFLINE_BLAME,
  showEvidence,
  showOutcome,
  showPrice,
  showSearch,
} from '../workflows/blame/wording';
import { type EpisodeFlags, locateEpisode } from './episode-source';
import { EXIT } from './exit-codes';
import { paint, printJson, printProgress, printResult, showFile } from './output';
import { cancellably } from './record';
import { withFindings } from './selection';

const TELL_EVERY = 20;

export function blame(
  name: string | undefined,
  flags: EpisodeFlags & BlameRequest & { dryRun?: boolean },
): Promise<number> {
  if (flags.says && flags.from === undefined)
    throw new SetupError('--says needs --from N, the message that says it.');
  return cancellably(async (signal) => {
    const { dir, source, loaded, access } = await locateEpisode(name, flags, signal);
    const open = await withFindings(
      dir,
      prepareBlame(loaded, source, flags, access),
      ({ plan }) => plan,
    );
    const { estimate } = open;
    const lines = [showSearch(estimate), showPrice(estimate)];
    if (flags.dryRun) {
      if (flags.json) printJson({ dryRun: true, ...estimate });
      else printResult(lines);
      return EXIT.passed;
    }
    lines.forEach(printProgress);
    const found = await findCauses(open, access, (samples) => {
      if (!estimate.offline && samples % TELL_EVERY === 0)
        printProgress(`${samples} samples so far`);
    });
    storeBlame(dir, found);
    const message = [showOutcome(found), ...(found.offline ? [OFFLINE_BLAME] : [])].join(' ');
    if (flags.json) printJson({ ...found, message });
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
