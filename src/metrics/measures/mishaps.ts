import { holdsValue } from '../../base/words/holds-value';
import type { CriticalField, Message } from '../../events/events';
import { wordsOf } from '../../events/words';
import { argumentsOf } from '../trail/arguments';
import type { Called, Told, TrailStep } from '../trail/trail';
import type { Mark } from './measure';

export interface Mishap extends Mark {
  recoveredAt?: number;
  /** A field that the agent had used rightly was misheard, and no call has needed it since. */
  idle?: boolean;
  /** The messages in which the field was misheard. */
  sources: Message[];
  /** The wrong values that were passed for it. */
  values: Set<string>;
  /** The tools outside the reference that failed on one of those. */
  failedIn: Set<string>;
}

/** A field, or the name of a tool that failed by itself. */
type Cause = CriticalField | string;

/** All that goes wrong with one field or tool, until it is put right, has one cause and counts once. */
export function mishapsIn(trail: readonly TrailStep[]): Mishap[] {
  const log = new MishapLog();
  for (const step of trail) {
    if (step.type === 'told') log.told(step);
    else if (step.type === 'called') log.called(step);
  }
  return log.all;
}

class MishapLog {
  readonly all: Mishap[] = [];
  private readonly open = new Map<Cause, Mishap>();
  /** For each field, the latest step of the reference in which it has been used rightly. */
  private readonly reached = new Map<CriticalField, number>();

  told({ event, message, fields }: Told): void {
    for (const { field, heardRight } of fields) {
      if (!heardRight && !this.isSpent(field)) {
        const [note, idle] = [`${field.name} was misheard`, this.reached.has(field)];
        this.note(field, { event, note, misheard: field.name, idle }).sources.push(message);
      }
      // No call will show that a field with no uses was put right.
      if (heardRight && field.uses.length === 0) this.recover(field, event);
    }
  }

  called(step: Called): void {
    const { event, tool, ok, fields } = step;
    for (const { field, value, right } of fields) {
      if (!right) {
        const note = `${field.name} was wrong in ${tool}`;
        this.note(field, { event, note }).values.add(value);
      }
      const mishap = this.open.get(field);
      if (mishap) mishap.idle = false;
      if (right && ok) this.used(field, tool, event);
    }
    if (fields.some(({ right }) => !right)) return;
    if (ok) this.succeeded(step);
    else this.failed(step);
  }

  private failed({ event, tool, args }: Called): void {
    const passed = argumentsOf(args);
    const cause = [...this.open.values()].find(({ sources, values }) =>
      passed.some(({ value }) => values.has(value) || sources.some((one) => comesFrom(value, one))),
    );
    if (cause) {
      cause.failedIn.add(tool);
      cause.idle = false;
    } else this.note(tool, { event, note: `${tool} failed` });
  }

  private succeeded({ event, tool, args }: Called): void {
    this.recover(tool, event);
    for (const [cause, { failedIn }] of this.open) {
      if (typeof cause === 'string' || !failedIn.has(tool)) continue;
      if (argumentsOf(args).some(({ value }) => holdsValue(value, cause.value)))
        this.recover(cause, event);
    }
  }

  private used(field: CriticalField, tool: string, event: number): void {
    this.recover(field, event);
    const steps = field.uses.filter((use) => use.tool === tool).map(({ step }) => step);
    this.reached.set(field, Math.max(this.reached.get(field) ?? 0, ...steps));
  }

  /** Only the last use counts, since the agent may skip a read on the way to it. */
  private isSpent(field: CriticalField): boolean {
    const reached = this.reached.get(field);
    return reached !== undefined && field.uses.every(({ step }) => step <= reached);
  }

  private note(cause: Cause, mark: Mark & Pick<Mishap, 'idle'>): Mishap {
    const known = this.open.get(cause);
    if (known) return known;
    const mishap: Mishap = { ...mark, sources: [], values: new Set(), failedIn: new Set() };
    this.open.set(cause, mishap);
    this.all.push(mishap);
    return mishap;
  }

  private recover(cause: Cause, event: number): void {
    const mishap = this.open.get(cause);
    if (mishap) [mishap.recoveredAt, mishap.idle] = [event, false];
    this.open.delete(cause);
  }
}

function comesFrom(value: string, message: Message): boolean {
  const { said, heard } = wordsOf(message);
  return holdsValue(message.heard, value, heard) && !holdsValue(message.said, value, said);
}
