import { FIELDS } from '../../../events/mind/labels';
import type { ActionType, Observation, Part, Prediction } from '../../../events/mind/predictor';
import type { Weights } from '../../../suite/schema/mind';
import { contentOf } from './content';
import { rationaleFrom } from './rationale';
import { type Signs, signsOf } from './signs';
import { choicesOf, softmax, type Target } from './targets';
import { DEFAULT_WEIGHTS } from './weights';

/** ALMANAC found self-reasoning the hardest to tell from outside, so it is never shown as surer than this share of the other two. */
const SELF_REASONING_CEILING = 0.9;

/** Predicts from general signs in the history, with no model. A target that `weights` lacks keeps its defaults. */
export function predictLocally(observation: Observation, weights = DEFAULT_WEIGHTS): Prediction {
  const signs = signsOf(observation);
  const pick = (target: Target) => choose(target, observation.by, signs, weights);
  const chosen = {
    team_goal: pick('team_goal'),
    partner_intent: pick('partner_intent'),
    self_reasoning: pick('self_reasoning'),
  };
  const { team_goal: goal, partner_intent: intent, self_reasoning: reasoning } = chosen;
  const next = pick('next_action');
  const type = next.label as ActionType;
  const pullOf = (sign: string, strength: number) =>
    strength * FIELDS.reduce((sum, field) => sum + (chosen[field].weights[sign] ?? 0), 0);
  return {
    team_goal: goal.label,
    partner_intent: intent.label,
    self_reasoning: reasoning.label,
    rationale: rationaleFrom(
      new Map([...signs].map(([sign, strength]) => [sign, pullOf(sign, strength)])),
    ),
    next: { type, content: contentOf(type, reasoning.label, observation) },
    confidence: {
      team_goal: goal.chance,
      partner_intent: intent.chance,
      self_reasoning: Math.min(
        reasoning.chance,
        SELF_REASONING_CEILING * Math.min(goal.chance, intent.chance),
      ),
      next: next.chance,
    },
  };
}

function choose(target: Target, by: Part, signs: Signs, weights: Weights) {
  const table = weights[target] ?? DEFAULT_WEIGHTS[target] ?? {};
  const labels = choicesOf(target, by);
  const chances = softmax(labels.map((label) => scoreOf(table[label] ?? {}, signs)));
  const chance = Math.max(...chances);
  const label = labels[Math.max(0, chances.indexOf(chance))] as string;
  return { label, chance, weights: table[label] ?? {} };
}

function scoreOf(weights: Readonly<Record<string, number>>, signs: Signs): number {
  let score = 0;
  for (const sign in weights) score += (weights[sign] as number) * (signs.get(sign) ?? 0);
  return score;
}
