import { groupBy } from '../../base/data/group';
import { FIELDS } from '../../events/mind/labels';
import { type Case, ownEarlier } from './cases';
import type { Guess, Guesses } from './scores';

const KEYS = [...FIELDS, 'rationale'] as const;

/** The two predictors that any other has to be seen beside. */
export function baselinesOf(cases: readonly Case[]): Record<'majority' | 'previous', Guesses> {
  const usual = commonestGuess(cases);
  return {
    majority: new Map(cases.map((one) => [one, usual])),
    previous: new Map(cases.map((one) => [one, previousGuess(one, usual)])),
  };
}

function commonestGuess(cases: readonly Case[]): Guess {
  const actions = cases.map(({ step }) => step.action);
  const type = commonest(actions.map((action) => action.type));
  const content = commonest(
    actions.flatMap((action) => (action.type === type ? action.content : [])),
  );
  const labels = KEYS.map((key) => [
    key,
    commonest(cases.flatMap(({ step }) => step.labels[key] ?? [])),
  ]);
  return { ...Object.fromEntries(labels), next: type && { type, content: content ?? '' } };
}

function previousGuess(one: Case, usual: Guess): Guess {
  const earlier = ownEarlier(one);
  const labels = KEYS.map((key) => [
    key,
    earlier.findLast((step) => step.labels[key])?.labels[key] ?? usual[key],
  ]);
  return { ...Object.fromEntries(labels), next: earlier.at(-1)?.action ?? usual.next };
}

/** A tie goes to the one that came first. */
function commonest<Value>(values: readonly Value[]): Value | undefined {
  const groups = [...groupBy(values, (value) => value).values()];
  return groups.sort((a, b) => b.length - a.length)[0]?.[0];
}
