import { count } from '../../base/text/wording';
import { holdsValue } from '../../base/words/mentions';
import type { CriticalField, Message } from '../../events/events';
import { wordsOf } from '../../events/run';
import type { CalledStep, FieldStep, GivenStep } from '../fields/history';
import { argumentsOf } from '../fields/uses';
import { type Mark, shareOf } from './measure';

/** All that goes wrong with one field or tool, until it is put right, has one cause and counts once. */
interface Incident extends Mark {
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

/** `turns` are the indexes of the agent's turns. */
export function recovery(
  history: readonly FieldStep[],
  turns: readonly number[],
  achieved: boolean,
) {
  const incidents = incidentsIn(history).filter(({ idle }) => !(idle && achieved));
  const outcomes: Mark[] = [];
  const delays: Mark[] = [];
  let sum = 0;
  for (const { event, misheard, note, recoveredAt } of incidents) {
    const good = recoveredAt !== undefined;
    outcomes.push({ event, misheard, good, note: `${note}: ${good ? '' : 'never '}recovered` });
    if (!good) continue;
    const taken = turns.filter((turn) => turn > event && turn < recoveredAt).length;
    delays.push({
      event: recoveredAt,
      note: `${note}, and it took ${count(taken, 'turn')} to recover`,
    });
    sum += taken;
  }
  return { err: shareOf(outcomes), rtc: { sum, n: delays.length, marks: delays } };
}

function incidentsIn(history: readonly FieldStep[]): Incident[] {
  const all: Incident[] = [];
  const open = new Map<Cause, Incident>();
  /** For each field, the latest step of the reference in which it has been used rightly. */
  const reached = new Map<CriticalField, number>();

  for (const step of history) {
    if (step.type === 'given') onGiven(step);
    else if (step.type === 'called') onCalled(step);
  }
  return all;

  function onGiven({ event, message, fields }: GivenStep): void {
    for (const { field, heardRight } of fields) {
      if (!heardRight && !isSpent(field)) {
        const [note, idle] = [`${field.name} was misheard`, reached.has(field)];
        incidentOf(field, { event, note, misheard: field.name, idle }).sources.push(message);
      }
      // No call will show that a field with no uses was put right.
      if (heardRight && field.uses.length === 0) recover(field, event);
    }
  }

  function onCalled(step: CalledStep): void {
    const { event, tool, ok, fields } = step;
    for (const { field, value, right } of fields) {
      if (!right)
        incidentOf(field, { event, note: `${field.name} was wrong in ${tool}` }).values.add(value);
      const incident = open.get(field);
      if (incident) incident.idle = false;
      if (!right || !ok) continue;
      recover(field, event);
      const steps = field.uses.filter((use) => use.tool === tool).map((use) => use.step);
      reached.set(field, Math.max(reached.get(field) ?? 0, ...steps));
    }
    if (fields.some(({ right }) => !right)) return;
    if (ok) onSucceeded(step);
    else onFailed(step);
  }

  function onFailed({ event, tool, args }: CalledStep): void {
    const passed = argumentsOf(args);
    const cause = [...open.values()].find(({ sources, values }) =>
      passed.some(({ value }) => values.has(value) || sources.some((one) => comesFrom(value, one))),
    );
    if (cause) {
      cause.failedIn.add(tool);
      cause.idle = false;
    } else incidentOf(tool, { event, note: `${tool} failed` });
  }

  function onSucceeded({ event, tool, args }: CalledStep): void {
    recover(tool, event);
    for (const [cause, { failedIn }] of open) {
      if (typeof cause === 'string' || !failedIn.has(tool)) continue;
      if (argumentsOf(args).some(({ value }) => holdsValue(value, cause.value)))
        recover(cause, event);
    }
  }

  /** Only the last use counts, since the agent may skip a read on the way to it. */
  function isSpent(field: CriticalField): boolean {
    const last = reached.get(field);
    return last !== undefined && field.uses.every(({ step }) => step <= last);
  }

  function incidentOf(cause: Cause, mark: Mark & Pick<Incident, 'idle'>): Incident {
    const known = open.get(cause);
    if (known) return known;
    const incident: Incident = { ...mark, sources: [], values: new Set(), failedIn: new Set() };
    open.set(cause, incident);
    all.push(incident);
    return incident;
  }

  function recover(cause: Cause, event: number): void {
    const incident = open.get(cause);
    if (incident) [incident.recoveredAt, incident.idle] = [event, false];
    open.delete(cause);
  }
}

function comesFrom(value: string, message: Message): boolean {
  const { said, heard } = wordsOf(message);
  return holdsValue(message.heard, value, heard) && !holdsValue(message.said, value, said);
}
