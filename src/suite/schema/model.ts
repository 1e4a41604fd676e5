import * as z from 'zod';
import { anyValue, text } from './common';

export const modelSettings = z
  .object({
    name: text.describe("The model's name on its server, or `offline` for the stand-in."),
    base_url: text
      .optional()
      .describe(
        'The server. Default: Anthropic with `api: anthropic`, or else `OPENAI_BASE_URL`, or else OpenAI, or Anthropic for a `claude-` name.',
      ),
    api_key_env: text
      .optional()
      .describe('The environment variable that holds the key for this server.'),
    api: z
      .enum(['chat', 'responses', 'anthropic', 'vscode'])
      .optional()
      .describe(
        "`chat` (default), `responses`, `anthropic` for the Messages API, or `vscode` for a model of the editor's.",
      ),
    api_version: text
      .optional()
      .describe(
        "For Azure's deployments route, such as `2024-10-21`. The key then goes in the `api-key` header.",
      ),
    temperature: z.number().optional().describe("Default: the server's own."),
  })
  .catchall(anyValue);

export type ModelSettings = z.output<typeof modelSettings>;
