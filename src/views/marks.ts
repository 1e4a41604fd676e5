import { capitalised, excerpt } from '../base/text/wording';
import { tally } from '../metrics/breakdown';
import { backendOf } from '../metrics/conditions';
import type { Standing } from './standing';
import type { TaskOutline } from './worker/outline';

/** "Failed (offline, before the last edit)": a result's title with all that limits its worth. */
export function marked(
  title: string,
  {
    offline,
    stale,
    backend,
    overruled,
    excuse,
  }: { excuse?: string; offline: boolean; stale?: boolean; backend?: string; overruled?: object },
  staleAs = 'before the last edit',
): string {
  const marks = [
    excuse,
    overruled && 'overruled',
    offline && 'offline',
    backend && `${backend} voice`,
    stale && staleAs,
  ].filter(Boolean);
  return marks.length > 0 ? `${title} (${marks.join(', ')})` : title;
}

/** "Passed", or "5 passed, 1 failed (2 stale)". */
export function showResults(results: readonly Standing[], title = verdictsOf(results)): string {
  const stale = results.filter((one) => one.stale).length;
  const used = backendOf(results);
  const marks = {
    offline: results.some(({ offline }) => offline),
    stale: stale > 0,
    backend:
      used && results.some(({ modality }) => modality === 'text') ? `text and ${used}` : used,
    overruled: results.find(({ overruled }) => overruled)?.overruled,
  };
  return marked(title, marks, stale < results.length ? `${stale} stale` : 'stale');
}

/** "3 passed, 1 failed". Ungraded ones are always told. */
export function showCounts(results: readonly Standing[]): string {
  const { passed, failed, ungraded } = tally(results.filter(({ excuse }) => !excuse));
  const having = (wanted: Standing['excuse']) =>
    results.filter((one) => one.excuse === wanted).length;
  const rarer = { ungraded, 'known to fail': having('known failure'), skipped: having('skipped') };
  const more = Object.entries(rarer).flatMap(([name, n]) => (n > 0 ? `${n} ${name}` : []));
  return [`${passed} passed`, `${failed} failed`, ...more].join(', ');
}

function verdictsOf(results: readonly Standing[]): string {
  const [only, ...more] = results;
  if (!only || more.length > 0) return showCounts(results);
  return capitalised(only.verdict);
}

/** "Skipped: no refunds yet", if the task has a mark. */
export function showTaskMark({ marks = {} }: TaskOutline): string | undefined {
  const { skip, known_failure: known } = marks;
  const text = skip ? `Skipped: ${skip}` : known && `Known failure: ${known}`;
  return text && excerpt(text, 80);
}
