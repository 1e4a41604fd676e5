import { groupBy } from '../base/data/collections';
import { entryOf } from './catalogue';
import type { MeasureKey } from './measures/measures';
import type { Digest } from './summary';

/**
 * A numerator, a denominator and a count for each metric. Those of two sets of tasks add up to
 * those of both, so tasks can be resampled without reading their episodes again.
 */
export type Totals = Map<string, [top: number, bottom: number, n: number]>;

const MAX_K = 8;

export function totalsOf(digests: readonly Digest[]): Totals {
  const totals: Totals = new Map();
  for (const { sums } of digests) {
    for (const key in sums) {
      const counted = sums[key as MeasureKey];
      if (counted) add(totals, key, counted[0], counted[1], counted[1]);
    }
  }
  for (const pair of groupBy(digests, (one) => cellOf(one, 'any')).values()) {
    const [voice, text] = [pair.filter(isVoice), pair.filter((one) => !isVoice(one))];
    addVoiceAgainstText(totals, voice, text);
    for (const trials of [voice, text]) addPassRates(totals, trials);
  }
  return totals;
}

export function add(totals: Totals, key: string, top: number, bottom: number, n: number): void {
  const sums = totals.get(key) ?? [0, 0, 0];
  totals.set(key, [sums[0] + top, sums[1] + bottom, sums[2] + n]);
}

/** One measure over some episodes, without the cost of all the others. */
export function rateOf(digests: readonly Digest[], key: MeasureKey): number | null {
  let [top, bottom] = [0, 0];
  for (const { sums } of digests)
    [top, bottom] = [top + (sums[key]?.[0] ?? 0), bottom + (sums[key]?.[1] ?? 0)];
  return bottom > 0 ? top / bottom : null;
}

/** The measure of an episode that a metric is made from. */
export function measureBehind(metric: string): MeasureKey {
  if (metric === 'to') return 'turns';
  return metric === 'mrs' || metric === 'mmtap' || metric.startsWith('pass^')
    ? 'success'
    : (metric as MeasureKey);
}

/** The episodes that a metric counted, the worst first. Where text is set against voice, voice comes first. */
export function episodesBehind<One extends Digest>(digests: readonly One[], metric: string): One[] {
  const key = measureBehind(metric);
  const sign = entryOf(metric).better === 'higher' ? 1 : -1;
  const paired = metric === 'mrs' || metric === 'to';
  const merit = ({ sums, verdict }: Digest) => {
    const [sum = 0, n = 1] = sums[key] ?? [];
    return metric.startsWith('pass^') ? Number(verdict === 'passed') : (sign * sum) / n;
  };
  return digests
    .filter(({ sums }) => sums[key])
    .sort((a, b) => (paired ? Number(isVoice(b)) - Number(isVoice(a)) : 0) || merit(a) - merit(b));
}

/** A recorded conversation that names no task is a task of its own. */
export function taskOf({ task, id }: Pick<Digest, 'task' | 'id'>): string {
  return task ?? id;
}

/** The same for all trials of one task under one condition. */
export function cellOf(
  digest: Pick<Digest, 'task' | 'persona' | 'modality' | 'injection'> & { id?: string },
  modality: string = digest.modality,
): string {
  return `${digest.task ?? digest.id}\n${digest.persona}\n${modality}\n${digest.injection}`;
}

function isVoice({ modality }: Digest): boolean {
  return modality === 'voice';
}

function addVoiceAgainstText(totals: Totals, voice: readonly Digest[], text: readonly Digest[]) {
  for (const key of ['mrs', 'to']) {
    const [spoken, typed] = [rateOf(voice, measureBehind(key)), rateOf(text, measureBehind(key))];
    if (spoken !== null && typed !== null)
      add(totals, key, key === 'to' ? spoken - typed : spoken, typed, 1);
  }
}

/** C(passed, k) / C(trials, k), for each k that the cell has trials enough for. */
function addPassRates(totals: Totals, cell: readonly Digest[]): void {
  const trials = cell.filter(({ verdict }) => verdict !== 'ungraded').length;
  const passed = cell.filter(({ verdict }) => verdict === 'passed').length;
  for (let k = 1, chance = 1; k <= Math.min(trials, MAX_K); k++) {
    chance *= Math.max(0, passed - k + 1) / (trials - k + 1);
    add(totals, `pass^${k}`, chance, 1, 1);
  }
}
