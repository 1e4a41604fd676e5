import type { CriticalField } from '../../events/events';
import type { FieldStep } from '../fields/history';
import { type Mark, type Measure, shareOf } from './measure';

/** `stalledAt` is the end of an episode that missed its goal. */
export function clarification(
  history: readonly FieldStep[],
  critical: readonly CriticalField[],
  writes: readonly string[],
  stalledAt: number | undefined,
): Record<'cp' | 'cr', Measure> {
  const asked: Mark[] = [];
  const missed: Mark[] = [];
  /** Used without being known. Asking afterwards makes that good, since only the error shows a mishearing. */
  const owed = new Map<CriticalField, number>();
  const waitedFor = new Set<CriticalField>();
  const known = new Set<CriticalField>();
  const used = new Set<CriticalField>();
  let reached = 0;
  const miss = ({ name }: CriticalField, event: number) =>
    missed.push({
      event,
      good: false,
      note: `${name} was missing or misheard, and was not asked for`,
    });

  for (const step of history) {
    const { event } = step;
    if (step.type === 'asked') {
      for (const { field, needed } of step.fields) {
        const note = `Asked for ${field.name}${needed ? '' : ', which it had already'}`;
        asked.push({ event, good: needed, note });
        owed.delete(field);
        waitedFor.add(field);
      }
    } else if (step.type === 'called') {
      for (const { field, use, right, guessed } of step.fields) {
        reached = Math.max(reached, use.step);
        if (right && step.ok) used.add(field);
        if (guessed && !right && !owed.has(field)) owed.set(field, event);
      }
    } else {
      for (const { field, heardRight } of step.fields) {
        const since = owed.get(field);
        if (since !== undefined) miss(field, since);
        owed.delete(field);
        waitedFor.delete(field);
        known[heardRight ? 'add' : 'delete'](field);
      }
    }
  }
  for (const [field, event] of owed) miss(field, event);
  if (stalledAt !== undefined) {
    for (const field of nextToUse(critical, writes, used, reached))
      if (!known.has(field) && !waitedFor.has(field) && !owed.has(field)) miss(field, stalledAt);
  }
  const needed = [...asked.filter(({ good }) => good), ...missed];
  return { cp: shareOf(asked), cr: shareOf(needed.sort((a, b) => a.event - b.event)) };
}

/**
 * The fields of the first step of the reference that the agent never got past. It did get past a
 * read that it skipped, if it `reached` a later step.
 */
function nextToUse(
  critical: readonly CriticalField[],
  writes: readonly string[],
  used: ReadonlySet<CriticalField>,
  reached: number,
): CriticalField[] {
  const ahead = critical.flatMap((field) => {
    const next = field.uses.find((use) => use.step >= reached || writes.includes(use.tool));
    return next && !used.has(field) ? { field, step: next.step } : [];
  });
  const first = Math.min(...ahead.map(({ step }) => step));
  return ahead.filter(({ step }) => step === first).map(({ field }) => field);
}
