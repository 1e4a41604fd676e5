import * as z from 'zod';
import { text } from './common';
import { modelSettings } from './model';
import { promptSchema } from './prompt';

export const teamSchema = z.record(
  z.string(),
  z.strictObject({
    prompt: promptSchema.describe("This agent's system prompt."),
    model: z.union([text, modelSettings]).optional().describe('Default: `models.agent`.'),
  }),
);
