import * as z from 'zod';
import { text } from './common';

const ruleSchema = z
  .strictObject({
    id: text.describe("The rule's name in results."),
    quote: text.optional().describe('Its sentence in the prompt, on which a violation is shown.'),
    when: text.optional().describe('A CEL condition. Where it is false, the rule does not apply.'),
    check: text
      .optional()
      .describe(
        'A CEL condition that must hold at the end. It sees `calls`, `messages`, `state`, `before` and `now`.',
      ),
    judge: text
      .optional()
      .describe('The rule in plain words, for the reader, who does not see the prompt.'),
  })
  .refine(({ check, judge }) => (check === undefined) !== (judge === undefined), {
    error: 'A rule has either "check" or "judge".',
  });

export const ruleList = z
  .array(ruleSchema)
  .describe('Rules that hold in every episode, and in every scored log.');
export const rulesFileSchema = z.strictObject({ rules: ruleList });

export type RuleSpec = z.output<typeof ruleSchema>;
