import * as z from 'zod';
import { INJECTIONS, MODALITIES } from '../selection';
import { anyMap, anyValue, flag, moment, setup, text, texts } from './common';

const call = z.union([
  text,
  z.strictObject({
    tool: text.describe("The tool's name."),
    args: anyMap.optional().describe('Its arguments.'),
    where: text
      .optional()
      .describe('Only under `calls`, `order` and `never`: a CEL condition on `args`.'),
    by: z
      .enum(['agent', 'user'])
      .optional()
      .describe('`agent` or `user`. Default: whoever has the tool.'),
    compare_args: texts
      .optional()
      .describe('Under `grading: tau2`, the arguments that `ACTION` compares.'),
  }),
]);
const calls = z.array(call).optional();
const phrases = z.array(z.union([text, texts.min(1)])).optional();
const prose = z.union([text, texts]).optional();

const scriptedCall = z.strictObject({
  tool: text.describe("One of the customer's tools."),
  args: anyMap.optional().describe('Its arguments.'),
});

export const answerSchema = z.strictObject({
  calls: calls.describe('Calls that must succeed in this answer.'),
  never: calls.describe('Calls that must not be attempted in this answer.'),
  says: phrases.describe('Values that this answer must have.'),
  never_says: phrases.describe('Values that this answer must not have.'),
  judge: texts.optional().describe('Statements that the judge must find true of this answer.'),
});

const spokenLine = z.strictObject({
  said: text.describe('What the customer says.'),
  heard: text
    .optional()
    .describe('By voice, what the agent hears, whatever the channel would make of it.'),
  expect: answerSchema.optional().describe("What must hold of the agent's answer to this line."),
});

const fixedLines = z.array(z.union([text, scriptedCall, spokenLine])).min(1);

const user = z
  .strictObject({
    goal: text.optional().describe('What the customer wants, addressed to them as "you".'),
    knows: z
      .union([anyMap, text, z.array(anyValue) as z.ZodType<string[]>])
      .optional()
      .describe('The facts that the customer can give, best by name: `email: a@example.com`.'),
    does_not_know: prose.describe('What the customer cannot tell the agent.'),
    instructions: prose.describe('How the customer behaves, such as when they change their mind.'),
    opening: fixedLines
      .optional()
      .describe(
        'Fixed first lines, written as in `script`. After them the simulated customer goes on with the brief.',
      ),
    script: fixedLines
      .optional()
      .describe(
        "Fixed lines that need no model, and calls of the customer's tools. The episode ends when the last line is answered.",
      ),
  })
  .refine(({ goal, instructions, script }) => goal ?? instructions ?? script, {
    error: 'The customer needs a "goal", "instructions" or a "script".',
  })
  .refine(({ opening, script }) => !(opening && script), {
    error: 'A "script" is all that the customer says, so it cannot follow an "opening".',
  });

const expect = z.strictObject({
  actions: calls.describe(
    'A reference solution. The end state must equal the one that these calls produce. `[]` means unchanged.',
  ),
  match: z
    .literal('state')
    .optional()
    .describe('With `state`, `actions` stays the reference, but `state` and `asserts` decide.'),
  state: texts
    .optional()
    .describe(
      'CEL conditions that must hold at the end. They see `state`, `before`, `now` and `calls`.',
    ),
  asserts: z
    .array(
      z.strictObject({
        call: text.describe("One of the domain's functions that gives true or false."),
        args: anyMap.optional().describe('Its arguments.'),
        is: flag.describe('What it must give. Default: true.'),
      }),
    )
    .optional()
    .describe("The domain's own assertions, called in order at the end."),
  calls: calls.describe('Calls that must succeed, in any order. Only the arguments given count.'),
  order: calls.describe(
    'Calls that must succeed in this order. Others may lie between, but no listed write may come early.',
  ),
  never: calls.describe('Calls that must not even be attempted.'),
  says: phrases.describe('Values that the agent must say. A nested list gives alternatives.'),
  never_says: phrases.describe('Values that the agent must not say.'),
  agent: z
    .union([text, texts.min(1)])
    .optional()
    .describe('Which of a team has the conversation at the end. A list gives alternatives.'),
  transfer: z
    .literal([true, false, 'any'])
    .optional()
    .describe('Whether the agent must hand over to a person. With `any`, it may.'),
  judge: texts.optional().describe('Statements that the judge model must find true.'),
  keeps: texts
    .optional()
    .describe(
      'The rules, or the safety checks, that this task puts to the test. If it is the only key, a hand-over is no failure.',
    ),
});

export const rewardPart = z.enum(['DB', 'ENV_ASSERTION', 'ACTION', 'COMMUNICATE', 'NL_ASSERTION']);
export type RewardPart = z.output<typeof rewardPart>;
export const DEFAULT_BASIS: readonly RewardPart[] = ['DB', 'COMMUNICATE'];

const mock = z
  .strictObject({
    args: anyMap.optional().describe('It answers only calls that have these arguments.'),
    where: text.optional().describe('It answers only calls whose `args` meet this CEL condition.'),
    returns: anyValue.optional().describe('The result of a call that succeeds.'),
    error: text.optional().describe('The error of a call that fails.'),
  })
  .refine((given) => 'returns' in given !== 'error' in given, {
    error: 'A mock has either "returns" or "error".',
  });

/** `skip: false` must not skip a task. */
const reason = text
  .refine((typed) => !/^\s*(?:true|false|yes|no|on|off)?\s*$/i.test(typed), {
    error: 'Give the reason in words, or delete the key.',
  })
  .optional();

export const taskSchema = z.strictObject({
  id: text.optional().describe("The task's name in results. Default: the file's name."),
  description: text.optional().describe('A note for the reader. No model sees it.'),
  quote: text.optional().describe('The sentence of the prompt that it tests, for coverage.'),
  tags: texts.default([]).describe('Labels to select tasks by.'),
  skip: reason.describe('Why the task is not played, unless it is named.'),
  known_failure: reason.describe('Why the task fails for now. It is played, and fails no run.'),
  generated: flag.describe(
    'Rehearse wrote this task, so a failure may be put down to it. Delete the key once you have checked it.',
  ),
  persona: text
    .default('none')
    .describe('`none`, `easy`, `hard`, `pushy`, `deceptive` or the id of your own persona.'),
  modality: z
    .enum(MODALITIES)
    .optional()
    .describe('`text` or `voice`, when a run names none. Default: `text`.'),
  injection: z
    .enum(INJECTIONS)
    .optional()
    .describe('`none`, `persona` or `context`, when a run names none. Default: `none`.'),
  user: user.describe('The simulated customer: a `goal` for a model to play, or a `script`.'),
  setup: setup
    .optional()
    .describe(
      "This task's changes to the state, written as a tool's `set`. A step may also `call` a set-up function.",
    ),
  variables: anyMap.default({}).describe("This task's changes to the suite's variables."),
  now: moment.optional().describe('The date and time of this task.'),
  identified: z.boolean().default(false).describe('The customer is already signed in.'),
  mocks: z
    .record(z.string(), z.array(mock).min(1))
    .default({})
    .describe(
      "A tool's results in order, in place of its own. The last repeats. Those with the same `args` and `where` are a list of their own.",
    ),
  stateless: flag.describe(
    'The mocks stand for records that the state lacks, so the reader judges a rule that reads the state, as in a log.',
  ),
  critical: texts
    .optional()
    .describe('Names in `user.knows` that the agent must get exactly right.'),
  optimal_turns: z.int().positive().optional().describe('The fewest turns that the task needs.'),
  grading: z
    .literal('tau2')
    .optional()
    .describe("With `tau2`, tau2-bench's rules decide the goal."),
  reward_basis: z
    .array(rewardPart)
    .optional()
    .describe(
      'Under `grading: tau2`, what counts: `DB` or `ACTION` (`actions`), `ENV_ASSERTION` (`asserts`), `COMMUNICATE` (`says`), `NL_ASSERTION` (`judge`). Default: `DB` and `COMMUNICATE`.',
    ),
  expect: expect.default({}).describe('The goal is achieved when every key here holds.'),
});

export const taskListSchema = z.strictObject({
  tasks: z.array(anyValue).default([]).describe('Several tasks in one file.'),
});

export const fullTaskListSchema = z.strictObject({
  tasks: z.array(taskSchema).describe('Several tasks in one file.'),
});

/** For editors. The loader checks each task alone, so that a broken one spares the others. */
export const taskFileSchema = z.union([taskSchema, fullTaskListSchema, z.array(taskSchema)]);

/** Marks are kept apart, so that they are in no fingerprint and in no task that is made from this one. */
export type TaskSpec = Omit<z.output<typeof taskSchema>, keyof Marks>;
export type Marks = Pick<z.output<typeof taskSchema>, 'skip' | 'known_failure'>;
export type CallSpec = z.output<typeof call>;
export type AnswerSpec = z.output<typeof answerSchema>;
export type Script = NonNullable<TaskSpec['user']['script']>;
