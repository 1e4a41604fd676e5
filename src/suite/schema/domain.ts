import * as z from 'zod';
import { anyMap, anyValue, changes, flag, text, texts } from './common';
import { mcpServer } from './mcp';
import { programSchema } from './program';

export const effect = z.enum(['read', 'write', 'irreversible', 'transfer']);
export const toolName = z.string().regex(/^[\w-]{1,64}$/, {
  error: ({ input }) =>
    `Model servers take only letters, digits, _ and - in a tool's name, up to 64. Rename it to "${usableName(String(input))}", also where the prompt names it.`,
});

/** The nearest name that model servers take: `orders.get` becomes `orders_get`. */
export function usableName(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, 64) || 'tool';
}

const requirement = z.strictObject({
  that: text.describe('A CEL condition on `state`, `args` and `now`.'),
  else: text.describe('The error that the caller gets when the condition is false.'),
});

const tool = z.strictObject({
  description: z.string().optional().describe('What the model is told about the tool.'),
  parameters: anyMap
    .optional()
    .describe(
      '`name: type` or `name: {JSON Schema}`, required unless `optional: true`; or one whole schema.',
    ),
  effect: effect
    .optional()
    .describe(
      '`read` (default), `write`, `irreversible`, or `transfer`, which hands over to a person.',
    ),
  confirm: flag.describe("Needs the customer's consent. Default: true for `irreversible` only."),
  identifies: z
    .union([z.boolean(), text])
    .optional()
    .describe('A successful call establishes who the customer is. May be a condition on `result`.'),
  public: flag.describe('May be used before the customer is identified.'),
  let: z
    .record(z.string(), text)
    .optional()
    .describe('Named CEL values, computed on first use from the state before the call.'),
  require: z
    .array(requirement)
    .optional()
    .describe('Conditions in order. The first false one fails the call, and nothing changes.'),
  set: changes
    .optional()
    .describe('State paths with their new values, or a list of steps. Values may hold `${{ }}`.'),
  returns: anyValue.optional().describe('The result, computed after `set`. Default: `{ok: true}`.'),
});

const tools = z.record(z.string(), tool).default({});

export const domainSchema = z.strictObject({
  extends: text
    .optional()
    .describe('`retail`, `telecom` or a JS/TS module, whose tools and state this file builds on.'),
  state: z
    .union([anyMap, text])
    .optional()
    .describe(
      'The data that every episode starts from, or the path of a JSON, YAML, TOML or CSV file.',
    ),
  import: z
    .union([text, programSchema, z.array(z.union([text, programSchema]))])
    .optional()
    .describe(
      'Files of OpenAI, Anthropic or MCP tool definitions, or commands that print them, merged by name with `tools`.',
    ),
  mcp: z
    .union([mcpServer, z.array(mcpServer)])
    .optional()
    .describe('An MCP server, or a list of them, whose tools are merged by name with `tools`.'),
  tools: tools.describe("The agent's tools, by name."),
  user_tools: tools.describe("The customer's tools, by name. They act on the same state."),
  identified_by: z
    .union([text, texts.min(1)])
    .optional()
    .describe(
      'The name of an argument, such as `user_id`. A customer is identified by stating a value that a later call passes in it.',
    ),
  compare: z
    .strictObject({
      ignore: texts.default([]).describe('Paths that grading leaves out. `*` is any one key.'),
      unordered: texts
        .default([])
        .describe('Paths of lists whose order, or maps whose keys, mean nothing.'),
    })
    .prefault({})
    .describe('Keeps free text and order out of grading.'),
});

export type DomainSpec = z.output<typeof domainSchema>;
export type ToolSpec = z.output<typeof tool>;
