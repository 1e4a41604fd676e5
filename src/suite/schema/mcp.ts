import * as z from 'zod';
import { flag, text, texts } from './common';
import { httpUrl, programKeys, waitSeconds } from './program';

const variable = text.refine((name) => !/^(OPENAI|ANTHROPIC)_API_KEY$/i.test(name), {
  error: ({ input }) =>
    `${String(input).toUpperCase()} never goes to an MCP server. If this one needs it, copy it to a variable of another name.`,
});

export const mcpServer = z
  .strictObject({
    ...programKeys,
    command: programKeys.command.optional().describe(programKeys.command.description ?? ''),
    pass_env: z
      .array(variable)
      .optional()
      .describe('Your environment variables that the program gets too, such as its key.'),
    url: httpUrl.optional().describe('Where the server answers over streamable HTTP.'),
    api_key_env: variable
      .optional()
      .describe('The environment variable whose value is sent to `url` as a bearer token.'),
    only: texts.optional().describe("The server's tools that the agent gets. Default: all."),
    isolated: flag.describe(
      'Episodes share no data, so several may run at once. Default: true for a `command` only.',
    ),
    start_timeout: waitSeconds
      .default(30)
      .describe('Seconds to wait for the server to start, and again for its list of tools.'),
  })
  .refine(({ command, url }) => (command === undefined) !== (url === undefined), {
    error: 'An MCP server has either a "command" or a "url".',
  })
  .refine(({ command, args, env, pass_env }) => command || !(args || env || pass_env), {
    error: '"args", "env" and "pass_env" go with a "command".',
  })
  .refine(({ url, api_key_env }) => url || !api_key_env, {
    error: '"api_key_env" goes with a "url". A program gets its key through "pass_env".',
  });

export type McpSpec = z.output<typeof mcpServer>;
