import * as z from 'zod';
import { text, texts } from './common';
import { modelSettings } from './model';
import { promptSchema } from './prompt';

export const teamSchema = z.record(
  z.string(),
  z.strictObject({
    prompt: promptSchema.describe("This agent's system prompt."),
    tools: texts.optional().describe("The domain's tools that it has. Default: all."),
    handoffs: texts.optional().describe('The agents that it can hand the conversation to.'),
    model: z.union([text, modelSettings]).optional().describe('Default: `models.agent`.'),
    description: text.optional().describe('Tells the other agents when to hand off to this one.'),
    handoff_tool: text
      .optional()
      .describe('The tool that hands off to it. Default: `transfer_to_NAME`, in lower case.'),
  }),
);
