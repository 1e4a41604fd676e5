import * as z from 'zod';
import { anyValue, text } from './common';

export const modelSettings = z
  .object({
    name: text.describe("The model's name on its server, or `offline` for the stand-in."),
    base_url: text
      .optional()
      .describe(
        'An OpenAI-compatible server, such as `http://localhost:11434/v1`. Default: OpenAI.',
      ),
    api_key_env: text
      .optional()
      .describe('The environment variable that holds the key for this server.'),
    api: z
      .enum(['chat', 'responses', 'vscode'])
      .optional()
      .describe(
        "OpenAI's Chat Completions or Responses, or `vscode` for one of the editor's own models, named by its id or family. Default: `chat`.",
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
