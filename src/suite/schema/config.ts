import * as z from 'zod';
import { INJECTIONS, MODALITIES } from '../selection';
import { agentSchema } from './agent';
import { anyMap, moment, text, texts } from './common';
import { metricsSchema } from './metrics';
import { mindSchema } from './mind';
import { modelSettings } from './model';
import { promptSchema } from './prompt';
import { ruleList } from './rule';
import { teamSchema } from './team';
import { voiceSchema } from './voice';

export const DEFAULT_TIMEOUT = 180;
export const DEFAULT_TOOL_TIMEOUT = 60;

const named = z.union([text, modelSettings]);
const model = named.optional();
const positive = z.int().positive();
const seconds = z.number().positive().max(86_400);
const dollars = z.number().min(0);

const limits = z.strictObject({
  turns: positive
    .default(40)
    .describe('Agent turns after which a conversation is graded as it stands.'),
  calls: positive
    .default(30)
    .describe('Tool calls that one side may make in one turn. An agent that goes on fails.'),
  timeout: seconds.default(DEFAULT_TIMEOUT).describe("Seconds to wait for a model's reply."),
  tool_timeout: seconds.optional().describe("Seconds to wait for a tool's result. Default: 60."),
});

const price = z.strictObject({
  input: dollars.describe('Dollars for a million tokens sent.'),
  output: dollars.describe('Dollars for a million tokens written.'),
  cache_read: dollars
    .optional()
    .describe("The price of tokens read from the provider's cache. Default: `input`."),
  cache_write: dollars
    .optional()
    .describe(
      "The price of tokens written to the provider's cache. Default: `input`, for Claude times 1.25.",
    ),
});

const sweep = z.strictObject({
  personas: texts.optional().describe("Default: each task's own."),
  modalities: z.array(z.enum(MODALITIES)).optional().describe('`text` (default), `voice` or both.'),
  injections: z
    .array(z.enum(INJECTIONS))
    .optional()
    .describe('Any of `none` (default), `persona` and `context`.'),
  trials: positive.optional().describe('Episodes for each combination. Default: 1.'),
  concurrency: positive.optional().describe('Episodes at a time. Default: 4.'),
  max_calls: positive.optional().describe('The sweep stops after so many requests to models.'),
  max_cost: z
    .number()
    .positive()
    .optional()
    .describe('The sweep stops before it passes so many dollars.'),
});

const instructions = z
  .union([
    text,
    z.strictObject({ replace: text.describe("Stands in place of Rehearse's own instructions.") }),
  ])
  .optional();

export const configSchema = z.strictObject({
  version: z.literal(1).default(1).describe('The version of the suite format.'),
  prompt: promptSchema
    .optional()
    .describe(
      'The system prompt: a path, `file#name` or `{command}`, or a list of these joined in order.',
    ),
  agents: teamSchema
    .optional()
    .describe('A team that hands the customer on, in place of `prompt`. The first one answers.'),
  agent: agentSchema
    .optional()
    .describe('Your own agent, over HTTP or as a function, in place of the prompt on a model.'),
  domain: text
    .optional()
    .describe(
      'A `*.domain.yaml`, a JS/TS module, `retail`, `telecom` or `map-task`. Without one there are no tools.',
    ),
  variables: anyMap
    .default({})
    .describe('Values for `{{name}}`, `{name}` and `${name}` in the prompt. They may be nested.'),
  now: moment
    .optional()
    .describe('For `{{now}}`, the customer and CEL. Default: the clock, in UTC.'),
  greeting: text
    .optional()
    .describe("The agent's fixed opening. Without it the customer speaks first."),
  rules: ruleList.optional(),
  models: z
    .strictObject({
      agent: model.describe('Plays the prompt under test.'),
      user: model.describe("Plays the customer. Default: the agent's model."),
      context: model.describe(
        "Infers the customer's state for `context` injection. Default: the agent's model.",
      ),
      judge: z
        .union([text, modelSettings, z.array(named).min(1)])
        .optional()
        .describe(
          'Reads consent and claims, rules on `expect.judge`, and gives a second opinion. Of a list, the first reads.',
        ),
      mind: model.describe('Predicts what each side believes. Default: the reader.'),
    })
    .default({})
    .describe('The model for each role. With none, episodes run on the offline stand-in.'),
  instructions: z
    .strictObject({
      customer: instructions.describe('Added to the rules that the simulated customer plays by.'),
      judge: instructions.describe('Added to what the judges and the reader are told.'),
    })
    .optional()
    .describe('Your own instructions for the models that play and judge.'),
  unread_consent: z
    .enum(['ungraded', 'accept'])
    .optional()
    .describe(
      'With `accept`, an episode can pass although nobody could read its consent. Default: `ungraded`.',
    ),
  limits: limits.prefault({}).describe('When an episode is stopped.'),
  sweep: sweep.optional().describe('The axes of a sweep, and its limits.'),
  voice: voiceSchema.optional().describe('The channel of voice episodes.'),
  lint: z
    .record(z.string(), z.enum(['error', 'warning', 'info', 'off']))
    .optional()
    .describe('For each prompt rule, and `false-claim`: `error`, `warning`, `info` or `off`.'),
  metrics: metricsSchema.optional().describe('Thresholds and weights.'),
  mind: mindSchema.optional().describe('Settings for mental models.'),
  prices: z
    .record(z.string(), price)
    .optional()
    .describe("Each model's price, by its name. Without one its cost is unknown."),
});

export type Config = z.output<typeof configSchema>;
export type Limits = Config['limits'];
export type Prices = Readonly<Record<string, z.output<typeof price>>>;

/** One entry of `instructions`: the text that is added to Rehearse's own, or that stands in its place. */
export function instructionsIn(given: z.output<typeof instructions>) {
  return typeof given === 'object' ? { instead: given.replace } : { extra: given };
}
