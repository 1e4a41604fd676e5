import { sum } from '../../base/data/collections';
import { anyOf } from '../../base/words/dialogue';
import { spellsOut } from '../../base/words/spelling';
import type { CriticalField } from '../../events/events';
import type { FieldStep, GivenStep } from '../fields/history';
import { isNamedIn } from '../fields/requests';
import type { Mark, Measure } from './measure';

const CORRECTS = anyOf(
  /\b(?:I (?:said|meant)\b|(?:that|this|it)(?:['’]s| is| was) (?:wrong|incorrect|not (?:right|correct|my))|you (?:misheard|misunderstood))/,
  /\b(?:that|this|it)(?:(?:['’]s| is| was) not what I| isn['’]t (?:right|correct|my))/,
  /\b(?:you (?:got|have) (?:\w+ ){1,3}wrong|correction\b)/,
  /^\W*no\W+(?:it['’]s|it is|it should be)\b(?! (?:fine|ok|all|not))/,
);
const INSISTS = /\b(?:already|just) (?:said|told|gave)|\btold you\b/i;
/** An answer such as "Yes, it is Boston" has no more words than this besides its fields. */
const MAX_OTHER_WORDS = 3;

/** Each field that is given again or spelt counts once, as does a correction that names no field. */
export function userEffort(history: readonly FieldStep[]): Measure {
  const marks: Mark[] = [];
  /** The agent has asked for these, or misheard them, since the customer last gave them. */
  const awaited = new Set<CriticalField>();
  for (const step of history) {
    if (step.type === 'asked') for (const { field } of step.fields) awaited.add(field);
    if (step.type !== 'given') continue;
    for (const effort of effortsIn(step, awaited))
      marks.push({ event: step.event, good: false, note: `The customer ${effort}` });
    for (const { field, heardRight } of step.fields) awaited[heardRight ? 'delete' : 'add'](field);
  }
  return { sum: marks.length, n: 1, marks };
}

function effortsIn(step: GivenStep, awaited: ReadonlySet<CriticalField>): string[] {
  const { message, fields } = step;
  const corrects = CORRECTS.test(message.said);
  const spells = spellsOut(message.said);
  const efforts = fields.flatMap(({ field, again }) => {
    if (spells && !message.said.includes(field.value)) return `spelt out ${field.name}`;
    if (!again) return [];
    if (corrects) return `corrected ${field.name}`;
    return awaited.has(field) || !isInPassing(field, step) ? `repeated ${field.name}` : [];
  });
  if (efforts.length === 0 && corrects) efforts.push('corrected the agent');
  if (efforts.length === 0 && spells && fields.length === 0) efforts.push('spelt something out');
  return efforts;
}

/** A city or a name comes up in talk at no cost to the customer, as a code or an address does not. */
function isInPassing(
  { name, value }: CriticalField,
  { message: { said }, fields }: GivenStep,
): boolean {
  if (/[\d@_]/.test(value) || INSISTS.test(said) || isNamedIn(said.toLowerCase(), name))
    return false;
  const wordsIn = (text: string) => text.trim().split(/\s+/).length;
  const given = sum(fields, ({ field }) => wordsIn(field.value));
  return wordsIn(said) - given > MAX_OTHER_WORDS;
}
