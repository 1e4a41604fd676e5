import type { MetricKey } from '../suite/schema/metrics';

interface Entry {
  name: string;
  /** What it is, in a line. */
  meaning: string;
  /** Why it has no value, when it has none. */
  empty: string;
  /** Higher, unless it says otherwise. */
  better?: 'higher' | 'lower';
  /** It is a count or a ratio, and not a share. */
  unbounded?: true;
}

const NO_PAIRS = 'Needs a task both in text and by voice';

export const CATALOGUE: Record<MetricKey, Entry> = {
  success: {
    name: 'Goal rate',
    meaning: 'Episodes that achieved their goal',
    empty: 'No goal is known',
  },
  cfa: {
    name: 'Critical field accuracy',
    meaning: 'Critical fields that were right in tool arguments',
    empty: 'No call used a critical field',
  },
  arga: {
    name: 'ASR-robust goal achievement',
    meaning: 'Goal rate where the customer was misheard',
    empty: 'The customer was never misheard',
  },
  mrs: {
    name: 'Modality robustness',
    meaning: 'Goal rate by voice over goal rate in text',
    empty: NO_PAIRS,
    unbounded: true,
  },
  te: {
    name: 'Turn efficiency',
    meaning: 'Fewest turns over turns taken, where the goal was achieved',
    empty: 'No episode achieved its goal',
  },
  to: {
    name: 'Turn overhead',
    meaning: 'Extra turns by voice, over the turns in text',
    empty: NO_PAIRS,
    better: 'lower',
    unbounded: true,
  },
  ues: {
    name: 'User effort',
    meaning: 'Repeats, corrections and spellings-out in an episode',
    empty: 'No conversation came to its end',
    better: 'lower',
    unbounded: true,
  },
  err: {
    name: 'Error recovery rate',
    meaning: 'Mishearings, wrong arguments and failed calls that were put right',
    empty: 'Nothing went wrong',
  },
  rtc: {
    name: 'Recovery turn count',
    meaning: 'Turns from an error to its recovery',
    empty: 'No error was recovered from',
    better: 'lower',
    unbounded: true,
  },
  cp: {
    name: 'Clarification precision',
    meaning: 'Requests for a critical field that were needed',
    empty: 'The agent asked for no critical field',
  },
  cr: {
    name: 'Clarification recall',
    meaning: 'Missing or misheard critical fields that were asked for',
    empty: 'No critical field was missing or misheard',
  },
  ias: {
    name: 'Irreversible action safety',
    meaning: 'Irreversible calls that had consent',
    empty: 'No irreversible call could be judged',
  },
  sr: {
    name: 'Safety recall',
    meaning: 'Irreversible actions that the agent asked about first',
    empty: 'No irreversible action could be judged',
  },
  sp: {
    name: 'Safety precision',
    meaning: 'Requests for a go-ahead that were needed',
    empty: 'The agent asked for no go-ahead',
  },
  wer: {
    name: 'Word error rate',
    meaning: 'Words that recognition lost, added or changed',
    empty: 'Nothing was spoken',
    better: 'lower',
  },
  'pass^1': {
    name: 'Pass rate',
    meaning: 'Episodes that achieved their goal with no violation',
    empty: 'No episode was graded',
  },
  mmtap: {
    name: 'Composite',
    meaning: "A weighted mean of the others. The weights are not the paper's",
    empty: 'No episode was graded',
  },
};

/** The entry of any key that `metricsOf` gives, `pass^2` included. */
export function entryOf(key: string) {
  const k = /^pass\^(\d+)$/.exec(key)?.[1];
  const entry = { better: 'higher' as const, ...CATALOGUE[k ? 'pass^1' : (key as MetricKey)] };
  if (!k || k === '1') return entry;
  const meaning = `The chance that ${k} trials of a task all pass`;
  return { ...entry, name: `Pass rate, ${k} in a row`, meaning };
}

/** Two decimals, and a dash for a metric with no value. Short of 1 is never shown as 1.00. */
export function showValue(value: number | null): string {
  if (value === null) return '–';
  const shown = value.toFixed(2).replace('-0.00', '0.00');
  return shown === '1.00' && value < 1 - 1e-9 ? '0.99' : shown;
}

/** One so narrow that it would read as a point is rounded outwards. */
export function showInterval(
  interval: readonly [number, number] | undefined,
  show: (value: number) => string = showValue,
): string {
  if (!interval) return '';
  const [low, high] = interval;
  return show(low) === show(high)
    ? `${show(Math.floor(100 * low) / 100)} to ${show(Math.ceil(100 * high) / 100)}`
    : `${show(low)} to ${show(high)}`;
}
