import * as z from 'zod';
import { flag, text } from './common';

export const agentSchema = z
  .strictObject({
    url: text.optional().describe('Where the conversation is posted at each move of the agent.'),
    api_key_env: text
      .optional()
      .describe('The environment variable whose value is sent as a bearer token.'),
    module: text.optional().describe('A JS or TS file whose default export is the agent.'),
    calls: z
      .enum(['visible', 'hidden'])
      .default('visible')
      .describe('`hidden` if it does not report its calls. Only its words are then graded.'),
    uses_prompt: z
      .boolean()
      .default(false)
      .describe('It follows the system message that it is sent, so blame and fixes can work.'),
    isolated: flag.describe('Its conversations share no data, so several may run at once.'),
  })
  .refine(({ url, module }) => (url === undefined) !== (module === undefined), {
    error: 'An agent has either a "url" or a "module".',
  });

export type AgentSettings = z.output<typeof agentSchema>;
