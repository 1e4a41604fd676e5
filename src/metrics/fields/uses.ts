import { distance } from 'fastest-levenshtein';
import { asText, type JsonObject, leaves } from '../../base/data/json';
import { mentions } from '../../base/words/mentions';
import type { CriticalField, EpisodeEvent, Result, Use } from '../../events/events';

interface Slot {
  field: CriticalField;
  use: Use;
}

export interface FieldInCall extends Slot {
  value: string;
  right: boolean;
}

/** How many events back a result may have named a value. It keeps the cost flat for an agent in a loop. */
const MAX_LOOK_BACK = 200;

/** The critical fields in the arguments of the call at `events[at]`, and whether each is right. */
export function usesIn(
  call: Result,
  at: number,
  events: readonly EpisodeEvent[],
  fields: readonly CriticalField[],
): FieldInCall[] {
  const slots = fields.flatMap((field) =>
    field.uses.filter((use) => use.tool === call.tool).map((use) => ({ field, use })),
  );
  if (slots.length === 0) return [];
  const passed = argumentsOf(call.args);
  // If the tool took it, the case of its letters did not matter.
  const equal = (wanted: string, value: string) =>
    wanted === value || (call.ok && wanted.toLowerCase() === value.toLowerCase());
  const filled = slots.filter(({ use }) =>
    passed.some(({ argument, value }) => argument === use.argument && equal(use.value, value)),
  );
  const uses = passed.flatMap(({ argument, value }): FieldInCall | [] => {
    const isHere = ({ use }: Slot) => use.argument === argument;
    const right = filled.find((slot) => isHere(slot) && equal(slot.use.value, value));
    if (right) return { field: right.field, use: right.use, value, right: true };
    const [meant] = stillOpen(slots.filter(isHere), filled.filter(isHere)).toSorted(
      (a, b) => distance(a.use.value, value) - distance(b.use.value, value),
    );
    if (!meant || meant.use.others?.some((other) => equal(other, value))) return [];
    const browsing =
      call.effect === 'read' && wasNamed(value, events.slice(Math.max(0, at - MAX_LOOK_BACK), at));
    return browsing ? [] : { ...meant, value, right: false };
  });
  return uses.filter((one) => one.right || one === nearestTo(one.use, uses));
}

/** A right entry shows which of the reference's lists this is, and a wrong one can stand only for what that lacks. */
function stillOpen(slots: readonly Slot[], filled: readonly Slot[]): readonly Slot[] {
  if (filled.length === 0) return slots;
  return slots.filter(
    (slot) => !filled.includes(slot) && filled.some(({ use }) => use.step === slot.use.step),
  );
}

/** Of several wrong entries in a list, only one was meant as the field. */
function nearestTo(use: Use, uses: readonly FieldInCall[]): FieldInCall | undefined {
  return uses
    .filter((one) => one.use === use)
    .sort((a, b) => distance(use.value, a.value) - distance(use.value, b.value))[0];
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

/** Each text and number in a call's arguments. All entries of a list are the one argument. */
export function argumentsOf(args: JsonObject): { argument: string; value: string }[] {
  return leaves(args).flatMap(([path, value]) => {
    const argument = path.filter((key) => typeof key === 'string').join('.');
    return typeof value === 'boolean' ? [] : { argument, value: String(value) };
  });
}
