import { distance } from 'fastest-levenshtein';
import { asText } from '../../data/json';
import type { CriticalField, EpisodeEvent, Result, Use } from '../../events/events';
import { mentions } from '../../text/mentions';
import { argumentsOf } from './arguments';

export interface FieldInCall {
  field: CriticalField;
  use: Use;
  value: string;
  right: boolean;
}

/** The critical fields in the arguments of the call at `events[at]`, and whether each is right. */
export function usesIn(
  call: Result,
  at: number,
  events: readonly EpisodeEvent[],
  fields: readonly CriticalField[],
): FieldInCall[] {
  const slots: Pick<FieldInCall, 'field' | 'use'>[] = [];
  for (const field of fields) {
    for (const use of field.uses) if (use.tool === call.tool) slots.push({ field, use });
  }
  if (slots.length === 0) return [];
  return argumentsOf(call.args).flatMap(({ argument, value }): FieldInCall | [] => {
    const candidates = slots.filter(({ use }) => use.argument === argument);
    // If the tool took it, the case of its letters did not matter.
    const equals = (wanted: string) =>
      wanted === value || (call.ok && wanted.toLowerCase() === value.toLowerCase());
    const right = candidates.find(({ use }) => equals(use.value));
    if (right) return { field: right.field, use: right.use, value, right: true };
    const [meant] = candidates.toSorted(
      (a, b) => distance(a.use.value, value) - distance(b.use.value, value),
    );
    if (!meant || meant.use.others?.some(equals)) return [];
    const browsing = call.effect === 'read' && wasNamed(value, events.slice(0, at));
    return browsing ? [] : { ...meant, value, right: false };
  });
}

/** A result that only repeats its own argument has named nothing. */
function wasNamed(value: string, earlier: readonly EpisodeEvent[]): boolean {
  return earlier.some((event) => {
    if (event.type !== 'result' || event.by !== 'agent' || !event.ok) return false;
    const output = asText(event.output);
    return (
      output.includes(value) &&
      mentions(output, value) &&
      !argumentsOf(event.args).some((one) => one.value === value)
    );
  });
}
