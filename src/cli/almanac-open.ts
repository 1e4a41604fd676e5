import { count } from '../base/text/wording';
import { importSessions } from '../workflows/almanac/import';
import { storeFolder } from '../workflows/locate';
import { finish } from './almanac-results';

export function almanacOpen(
  path: string,
  { suite, json }: { suite?: string; json?: boolean },
): number {
  const imported = importSessions(path, storeFolder(suite));
  const { run, episodes } = imported;
  return finish(
    imported,
    [
      `Stored ${count(episodes.length, 'session')} as the run ${run}.`,
      'Open it in the editor, or write its page with "rehearse report --out sessions.html".',
    ],
    json,
  );
}
