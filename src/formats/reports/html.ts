import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { printable } from '../../base/text/printable';
import type { RunEvent } from '../../events/events';
import { resultCaveats, showMissing } from '../../metrics/caveats';
import type { RunSummary } from '../../metrics/ledger';
import type { Digest } from '../../metrics/summary';
import { cellOf } from '../../metrics/totals';
import { triageOf } from '../../metrics/triage';
import type { StoredRun } from '../../store/stored-run';
import { type Embedded, pack } from '../panel-messages';
import { inTurns, titleOf } from './contents';

const MAX_CONVERSATIONS = 1000;

/** The panel's own page with the run inside it. `assets` is the folder of the built page. */
export async function htmlReport(run: RunSummary, stored: StoredRun, assets: string) {
  const { header, episodes } = run;
  const digests = episodes.map(({ digest }) => digest);
  const events: RunEvent[] = [];
  const triage = triageOf(run);
  const examples = triage?.flatMap((group) => group.examples.map(({ episode }) => episode));
  for (const { id } of mostTelling(digests, new Set(examples)))
    events.push(...(await stored.episode(id)).map(withoutRaw));
  const data: Embedded = {
    header,
    digests: pack(digests),
    events,
    caveats: resultCaveats(run),
    triage,
  };
  const [script = '', style = ''] = await Promise.all(
    ['report.js', 'report.css'].map((name) => readFile(join(assets, name), 'utf8')),
  );
  const hash = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const title = titleOf(run);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${hash(style)}; script-src ${hash(script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${style}</style>
</head>
<body>
<noscript>${title}. ${showMissing(run) || ''} The rest of this report needs JavaScript.</noscript>
<script type="application/json" id="run">${printable(JSON.stringify(data)).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}

/** Of a large run: what the user overruled or the triage shows, what did not pass before what did, and one trial of each cell before a second. */
function mostTelling(digests: readonly Digest[], examples: ReadonlySet<string>): Digest[] {
  const rankOf = ({ id, overruled, verdict }: Digest, at: number) =>
    overruled || examples.has(id) ? -1 : 2 * at + (verdict === 'passed' ? 5 : 0);
  const kindOf = (digest: Digest) => `${cellOf(digest)} ${digest.cause}`;
  return inTurns(digests, kindOf, rankOf).slice(0, MAX_CONVERSATIONS);
}

/** A provider's raw message may hold the model's reasoning, and the page does not show it. */
function withoutRaw(event: RunEvent): RunEvent {
  return event.type === 'message' ? { ...event, raw: undefined } : event;
}
