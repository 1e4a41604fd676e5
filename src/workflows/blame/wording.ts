import { count } from '../../base/text/wording';
import type { Blame, Cause } from '../../events/blame';
import { type Price, showCost } from '../../models/prices';

export interface BlameEstimate extends Price {
  episode: string;
  message: number;
  deed: string;
  /** The deed is something left undone, so each sample is the rest of the conversation. */
  playsOn?: true;
  offline: boolean;
  sentences: number;
  warnings: string[];
}

export const OFFLINE_BLAME =
  'Offline: the stand-in obeys a few fixed patterns, so this cannot speak for a model.';

export function showSearch(estimate: BlameEstimate): string {
  const { episode, message, deed, playsOn, sentences, warnings } = estimate;
  const [when, played] = playsOn
    ? [`from message ${message} on`, 'That part of the conversation']
    : [`at message ${message}`, 'That turn'];
  return `In ${episode}, ${when}, the agent ${deed}. ${played} is played again with some of the prompt's ${count(sentences, 'sentence')} left out. ${warnings.join(' ')}`.trim();
}

export function showPrice({
  model,
  offline,
  maxCalls,
  maxCost,
}: Price & { offline: boolean }): string {
  // The stand-in may have a model for its customer or its reader.
  if (offline && maxCost === 0) return 'It makes no model calls.';
  const cost =
    maxCost === null
      ? 'The cost is unknown, as the suite has no price for it'
      : `That is roughly ${showCost(maxCost)}`;
  return `It takes at most ${count(maxCalls, 'call')} to ${model}. ${cost}.`;
}

export function showOutcome(found: Blame): string {
  if (found.failure.picked) return showExplanation(found);
  const { outcome, failure, baseline, causes, stopped, calls } = found;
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

/** The user picked the turn, and it may well be right. */
function showExplanation({ outcome, failure, baseline, causes, stopped, calls }: Blame): string {
  const turn = `At message ${failure.message}, the agent ${failure.deed}`;
  const repeats = `${turn}. It did so in ${baseline.failures} of ${count(baseline.trials, 'replay')}`;
  switch (outcome) {
    case 'found':
      return `${turn} because of ${causes.length > 1 ? 'these sentences' : 'this sentence'}.`;
    case 'not-repeated':
      return `${repeats} with today's prompt. That is too seldom, so Rehearse cannot tell why.`;
    case 'no-sentence':
      return `${repeats}, and leaving sentences out did not change that. Rehearse cannot tell why: it may come from the conversation, the tools or the model itself.`;
    case 'together':
      return `${repeats}. It stops without the prompt, but not without any one or two sentences, so Rehearse cannot tell which of them lead to it.`;
    case 'inconclusive':
      return `${repeats}. Rehearse cannot tell why within the limit, after ${count(calls, 'call')}. A higher limit may tell.`;
    case 'stopped':
      return `${turn}. Rehearse cannot tell why, as the search ended early. ${stopped}`;
  }
}

export function showEvidence({ failures, trials, twin }: Cause): string {
  const also = twin ? ` and the one at ${twin.file}:${twin.line}` : '';
  return `It happened ${failures.with} of ${trials} times with this sentence, and ${failures.without} of ${trials} without it${also}.`;
}
