import * as z from 'zod';
import type { Json, JsonObject } from '../../base/data/json';
import { parseDate } from '../../base/words/dates';

/** Whatever YAML gives is JSON already, so there is nothing to check. */
export const anyValue = z.unknown() as z.ZodType<Json>;
export const anyMap = z.record(z.string(), anyValue) as z.ZodType<JsonObject>;
export const text = z.string().min(1);
export const texts = z.array(text);
export const flag = z.boolean().optional();

export const moment = z.string().refine((typed) => parseDate(typed) !== undefined, {
  error: 'Write a date such as 2026-03-01, or a date and time such as 2026-03-01 09:30.',
});

const step = z.strictObject({
  for: text.optional().describe('Repeats the step: `item in LIST`, where LIST is CEL.'),
  if: text.optional().describe('A CEL condition. The step is skipped when it is false.'),
  set: z.union([anyMap, text]).optional().describe('State paths, each with its new value.'),
  append: z
    .union([anyMap, text])
    .optional()
    .describe('Paths of lists, each with a value to add at the end.'),
  value: anyValue
    .optional()
    .describe('The value, if `set`, `append` or `remove` gives just a path.'),
  remove: z
    .union([text, texts, anyMap])
    .optional()
    .describe(
      'A path to delete, a list of such paths, or paths of lists with a value to take out.',
    ),
});

export const changes = z.union([anyMap, z.array(step)]);

export const setup = z.union([
  anyMap,
  z.array(
    step.extend({
      call: text.optional().describe("One of the domain's set-up functions, or any tool."),
      args: anyMap.optional().describe('The arguments of `call`.'),
    }),
  ),
]);
