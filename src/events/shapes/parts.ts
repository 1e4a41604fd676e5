// The parts that several kinds of stored line have.
import {
  anyMap,
  either,
  fields,
  list,
  maybe,
  number,
  oneOf,
  text,
  where,
  whole,
} from '../../base/data/shape';

export const texts = list(text);
export const time = where((value) => typeof value === 'string' && !Number.isNaN(Date.parse(value)));
export const side = oneOf('agent', 'user');
export const path = list(either(text, number));

export const place = { file: text, line: whole, column: whole, endLine: whole, endColumn: whole };
export const location = fields(place);

export const usageFields = {
  model: maybe(text),
  served: maybe(text),
  input: maybe(number),
  output: maybe(number),
  cacheRead: maybe(number),
  cacheWrite: maybe(number),
  ms: number,
};
export const usage = fields(usageFields);

export const requestedCall = fields({
  id: text,
  tool: text,
  args: anyMap,
  malformed: maybe(text),
  written: maybe(text),
});

export const labels = {
  team_goal: maybe(text),
  partner_intent: maybe(text),
  self_reasoning: maybe(text),
  aligned: maybe(text),
  rationale: maybe(text),
};
