import { tally } from '../metrics/breakdown';
import type { Standing } from './standing';

/** "Failed (offline, before the last edit)": a result's title with all that limits its worth. */
export function marked(
  title: string,
  {
    offline,
    stale,
    backend,
    overruled,
  }: { offline: boolean; stale?: boolean; backend?: string; overruled?: object },
  staleAs = 'before the last edit',
): string {
  const marks = [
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
  const used = results.find(({ backend }) => backend)?.backend;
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
  const { passed, failed, ungraded } = tally(results);
  return `${passed} passed, ${failed} failed${ungraded > 0 ? `, ${ungraded} ungraded` : ''}`;
}

function verdictsOf(results: readonly Standing[]): string {
  const [only, ...more] = results;
  if (!only || more.length > 0) return showCounts(results);
  return only.verdict.charAt(0).toUpperCase() + only.verdict.slice(1);
}
