// tau2-bench's own files. Unknown fields are allowed, and an absent field is as good as null.
import * as z from 'zod';
import { showPath } from '../../base/data/json';
import { anyMap, anyValue } from '../../suite/schema/common';
import { rewardPart } from '../../suite/schema/task';

const words = z.string().nullish();
const id = z.union([z.string(), z.number()]).transform(String);
const side = z.enum(['assistant', 'user']).nullish();

const toolCall = z.object({
  id: words,
  name: z.string(),
  arguments: anyMap.nullish(),
  requestor: side,
});

const message = z.object({
  role: z.enum(['system', 'assistant', 'user', 'tool']),
  content: words,
  tool_calls: z.array(toolCall).nullish(),
  id: words,
  error: z.boolean().nullish(),
});

const functionCall = z.object({
  func_name: z.string(),
  arguments: anyMap.nullish(),
  assert_value: z.boolean().nullish(),
  message: words,
});

const action = z.object({
  name: z.string(),
  arguments: anyMap.nullish(),
  requestor: side,
  compare_args: z.array(z.string()).nullish(),
  info: words,
});

const brief = z.object({
  reason_for_call: words,
  known_info: words,
  unknown_info: words,
  task_instructions: words,
});

export const taskFormat = z
  .object({
    id,
    description: z.union([z.string(), anyMap]).nullish(),
    user_scenario: z
      .object({ persona: words, instructions: z.union([z.string(), brief]).nullish() })
      .nullish(),
    initial_state: z
      .object({
        initialization_data: z
          .object({ agent_data: anyMap.nullish(), user_data: anyMap.nullish() })
          .nullish(),
        initialization_actions: z.array(functionCall).nullish(),
        message_history: z.array(message).nullish(),
      })
      .nullish(),
    evaluation_criteria: z
      .object({
        actions: z.array(action).nullish(),
        env_assertions: z.array(functionCall).nullish(),
        communicate_info: z.array(z.string()).nullish(),
        nl_assertions: z.array(z.string()).nullish(),
        reward_basis: z.array(rewardPart).nullish(),
      })
      .catchall(anyValue)
      .nullish(),
  })
  .catchall(anyValue);

export const simulationFormat = z.object({
  id,
  task_id: id,
  trial: z.coerce.number().catch(0),
  termination_reason: words,
  messages: z.array(message).nullish(),
  reward_info: z.object({ reward: z.number().nullish() }).nullish(),
});

export type Tau2Task = z.output<typeof taskFormat>;
export type Tau2Simulation = z.output<typeof simulationFormat>;
export type Tau2Message = z.output<typeof message>;

/** The first thing wrong with a value, as `messages[3].role: …`. */
export function firstIssue({ issues: [issue] }: z.ZodError): string {
  return [showPath((issue?.path ?? []) as string[]), issue?.message].filter(Boolean).join(': ');
}
