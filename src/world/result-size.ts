import { isList, isObject, type Json } from '../base/data/json';
import { secrets } from '../base/text/secrets';
import type { ToolOutcome } from './domain';

/** About 250,000 tokens, which fills the context of most models. */
const MAX_CHARACTERS = 1_000_000;

/** A result too large for a model to read fails its call. An error that long is cut. */
export function withinSize(outcome: ToolOutcome): ToolOutcome {
  if (roomAfter(outcome.ok ? outcome.result : outcome.error, MAX_CHARACTERS) >= 0) return outcome;
  const limit = `is over the limit of ${MAX_CHARACTERS.toLocaleString('en')} characters`;
  const error = outcome.ok
    ? `The tool's result ${limit}.`
    : `The tool's error ${limit}. It starts: ${secrets.hide(outcome.error).slice(0, 1000)}`;
  return { ok: false, error };
}

/** Counts the characters of a value's JSON, escapes aside, without the cost of writing it. */
function roomAfter(value: Json | undefined, room: number): number {
  if (typeof value === 'string') return room - value.length - 2;
  let left = room - 1;
  if (isList(value)) {
    for (const item of value) if (left >= 0) left = roomAfter(item, left - 1);
  } else if (isObject(value)) {
    for (const key in value) if (left >= 0) left = roomAfter(value[key], left - key.length - 4);
  } else return room - String(value).length;
  return left;
}
