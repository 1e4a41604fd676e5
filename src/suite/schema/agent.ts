import * as z from 'zod';
import { flag, text } from './common';
import { httpUrl, programKeys, programSchema, waitSeconds } from './program';

export const DEFAULT_START_TIMEOUT = 60;

/** A module's file, and the name of one of its exports. */
export const EXPORT = /^(?!https?:)(.+\.[cm]?[jt]s)#([\w$]+)$/i;

const hook = z.union([
  text.refine((typed) => EXPORT.test(typed) || httpUrl.safeParse(typed).success, {
    error:
      'A hook is a whole URL with no password, a function such as hooks.js#reset, or { command: … }.',
  }),
  programSchema,
]);

const start = z.strictObject({
  ...programKeys,
  ready: httpUrl
    .optional()
    .describe("A URL that answers once the server is ready. Default: wait for `url`'s port."),
  timeout: waitSeconds
    .default(DEFAULT_START_TIMEOUT)
    .describe('Seconds to wait for it to be ready.'),
});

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
      .describe(
        '`hidden` if it does not report its calls. Only its words and `state` are then graded.',
      ),
    uses_prompt: z
      .boolean()
      .default(false)
      .describe('It follows the system message that it is sent, so blame and fixes can work.'),
    isolated: flag.describe('Its conversations share no data, so several may run at once.'),
    start: z
      .union([programKeys.command, start])
      .optional()
      .describe('The command of its server, which is started for a run and stopped after it.'),
    reset: hook
      .optional()
      .describe('A URL, `{command}` or `file.js#name` that is told the task before each episode.'),
    state: hook
      .optional()
      .describe("A URL, `{command}` or `file.js#name` that gives the back end's state to grade."),
  })
  .refine(({ url, module }) => (url === undefined) !== (module === undefined), {
    error: 'An agent has either a "url" or a "module".',
  });

export type AgentSettings = z.output<typeof agentSchema>;
