import { count } from '../../base/text/wording';
import type { Blame, Cause } from '../../events/blame';
import { showCost } from '../../models/prices';

/** What a search will take at most. */
export interface BlameEstimate {
  episode: string;
  message: number;
  deed: string;
  model: string;
  offline: boolean;
  sentences: number;
  maxCalls: number;
  maxCost: number | null;
  warnings: string[];
}

export const OFFLINE_BLAME =
  'Offline: the stand-in obeys a few fixed patterns, so this cannot speak for a model.';

export function showSearch({ episode, message, deed, sentences, warnings }: BlameEstimate): string {
  return `In ${episode}, at message ${message}, the agent ${deed}. That turn is played again with some of the prompt's ${count(sentences, 'sentence')} left out. ${warnings.join(' ')}`.trim();
}

export function showPrice({ model, offline, maxCalls, maxCost }: BlameEstimate): string {
  if (offline) return 'It makes no model calls.';
  const cost =
    maxCost === null
      ? 'The cost is unknown, as the suite has no price for it'
      : `That is roughly ${showCost(maxCost)}`;
  return `It takes at most ${count(maxCalls, 'call')} to ${model}. ${cost}.`;
}

export function showOutcome({ outcome, failure, baseline, causes, stopped, calls }: Blame): string {
  const repeats = `${baseline.failures} of ${count(baseline.trials, 'replay')}`;
  switch (outcome) {
    case 'found':
      return `The agent ${failure.deed} because of ${causes.length > 1 ? 'these sentences' : 'this sentence'}.`;
    case 'not-repeated':
      return `The failure does not repeat: with today's prompt it came in ${repeats}, too seldom to trace.`;
    case 'no-sentence':
      return `The failure came in ${repeats}, and leaving sentences out did not stop it. No sentence matters, so a rule is probably missing.`;
    case 'together':
      return `The failure came in ${repeats}. It stops without the prompt, but not without any one or two sentences, so several cause it together.`;
    case 'inconclusive':
      return `The failure came in ${repeats}, but no sentence was confirmed within the limit, after ${count(calls, 'call')}. A higher limit may tell.`;
    case 'stopped':
      return `Nothing was found before the search ended. ${stopped}`;
  }
}

export function showEvidence({ failures, trials, twin }: Cause): string {
  const also = twin ? ` and the one at ${twin.file}:${twin.line}` : '';
  return `It failed ${failures.with} of ${trials} times with this sentence, and ${failures.without} of ${trials} without it${also}.`;
}
