import * as z from 'zod';
import { flag, text } from './common';

export const mindSchema = z.strictObject({
  always: flag.describe('Predicts beliefs as each episode ends, at a call for each action.'),
  weights: text
    .optional()
    .describe('A file from `rehearse almanac train`, for the local predictor.'),
  self_reports: z
    .boolean()
    .default(false)
    .describe('After each conversation, asks the models that played it what they were thinking.'),
});

/** For each thing that is predicted and each of its labels, the weight of each sign. */
export const weightsSchema = z.object({
  version: z.literal(1),
  weights: z.record(z.string(), z.record(z.string(), z.record(z.string(), z.number()))),
});

export type Weights = z.output<typeof weightsSchema>['weights'];
