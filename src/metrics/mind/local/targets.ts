import { FIELDS, idsOf, OTHER } from '../../../events/mental-model';
import { type ActionType, type Part, STROKE_TYPES } from '../../../events/predictor';

/** The things that are predicted, by the names that weights and reports give them. */
export const TARGETS = [...FIELDS, 'next_action'] as const;
export type Target = (typeof TARGETS)[number];

const MOVES: Record<Part, readonly ActionType[]> = {
  agent: ['message', 'call'],
  customer: ['message', 'call'],
  guide: ['message'],
  follower: ['message', ...STROKE_TYPES],
};

export function choicesOf(target: Target, by: Part): readonly string[] {
  return target === 'next_action' ? MOVES[by] : [...idsOf(target), OTHER];
}

export function softmax(scores: readonly number[]): number[] {
  const top = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - top));
  const total = odds.reduce((sum, one) => sum + one, 0);
  return odds.map((one) => one / total);
}
