import * as s from '../base/data/shape';
import type { Usage } from '../models/chat-model';
import { type MentalModel, mentalModel } from './mental-model';

export type Part = 'agent' | 'customer' | 'guide' | 'follower';

/** The follower's tools, in the Map Task. */
export const STROKE_TYPES = ['draw', 'erase', 'undo', 'reset'] as const;
export const ACTION_TYPES = ['message', 'call', ...STROKE_TYPES] as const;
export type ActionType = (typeof ACTION_TYPES)[number];

/** One thing that a side did, in an episode or in one of ALMANAC's sessions. */
export interface Action {
  by: Part;
  type: ActionType;
  /** A message's words, a call as `tool(arguments)`, or the cells of a stroke as `row,column` with spaces between. */
  content: string;
  /** What reached the other side, if that was something else. */
  heard?: string;
  tool?: string;
  /** The tool's error, if it gave one. */
  error?: string;
}

/** All that a predictor may see. It holds nothing of the action to be predicted, or of any later one. */
export interface Observation {
  /** Who acts next. */
  by: Part;
  history: readonly Action[];
  /** In the Map Task, whether the guide sees the follower's canvas. */
  visible?: boolean;
  /** For the benchmark: this person's true labels at their earlier actions, oldest first. */
  earlierLabels?: readonly MentalModel[];
  /** For the benchmark: what is known of this person. */
  profile?: string;
}

export type Prediction = s.Fields<typeof prediction>;
export const prediction = {
  ...mentalModel,
  next: s.maybe(s.fields({ type: s.word<ActionType>(), content: s.text })),
};

/** Rejects with a `ModelError`. A reply that makes no sense gives a prediction with no labels. */
export type Predictor = (
  observation: Observation,
  signal: AbortSignal,
) => Promise<Prediction & { usage?: Usage }>;
