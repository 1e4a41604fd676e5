import type { CriticalField } from '../../events/events';
import { count } from '../../text/wording';
import type { Step } from '../trail/trail';
import { type Mark, type Measure, shareOf } from './measure';

interface Mishap extends Mark {
  recoveredAt?: number;
}

/** `turns` are the indexes of the agent's turns. */
export function recovery(
  trail: readonly Step[],
  turns: readonly number[],
): Record<'err' | 'rtc', Measure> {
  const mishaps = mishapsIn(trail);
  const delays = mishaps.flatMap(({ event, note, recoveredAt }) => {
    if (recoveredAt === undefined) return [];
    const taken = turns.filter((turn) => turn > event && turn < recoveredAt).length;
    return {
      taken,
      mark: { event: recoveredAt, note: `${note}, and it took ${count(taken, 'turn')} to recover` },
    };
  });
  return {
    err: shareOf(
      mishaps.map(({ note, recoveredAt, ...mark }) => {
        const good = recoveredAt !== undefined;
        return { ...mark, good, note: `${note}: ${good ? 'recovered' : 'never recovered'}` };
      }),
    ),
    rtc: {
      sum: delays.reduce((sum, { taken }) => sum + taken, 0),
      n: delays.length,
      marks: delays.map(({ mark }) => mark),
    },
  };
}

/** All that goes wrong with one field or tool, until it is put right, has one cause and counts once. */
function mishapsIn(trail: readonly Step[]): Mishap[] {
  const all: Mishap[] = [];
  const open = new Map<CriticalField | string, Mishap>();
  const note = (cause: CriticalField | string, event: number, note: string, misheard?: string) => {
    if (open.has(cause)) return;
    const mishap = { event, note, misheard };
    open.set(cause, mishap);
    all.push(mishap);
  };
  const recover = (cause: CriticalField | string, event: number) => {
    const mishap = open.get(cause);
    if (mishap) mishap.recoveredAt = event;
    open.delete(cause);
  };
  const done = new Set<object>();
  const isSpent = ({ uses }: CriticalField) =>
    uses.length > 0 && uses.every((use) => done.has(use));

  for (const step of trail) {
    const { event } = step;
    if (step.type === 'told') {
      for (const { field, heardRight } of step.fields) {
        if (!heardRight && !isSpent(field))
          note(field, event, `${field.name} was misheard`, field.name);
        // No call will show that a field with no uses was put right.
        if (heardRight && field.uses.length === 0) recover(field, event);
      }
    } else if (step.type === 'called') {
      const wrong = step.fields.filter(({ right }) => !right);
      for (const { field } of wrong) note(field, event, `${field.name} was wrong in ${step.tool}`);
      if (wrong.length === 0 && !step.ok) note(step.tool, event, `${step.tool} failed`);
      if (wrong.length === 0 && step.ok) recover(step.tool, event);
      for (const { field, use } of step.fields.filter(({ right }) => right && step.ok)) {
        recover(field, event);
        for (const alike of field.uses.filter(({ tool }) => tool === use.tool)) done.add(alike);
      }
    }
  }
  return all;
}
