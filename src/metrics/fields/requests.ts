// Reads from English text which critical fields an agent asks for.

import { inWords } from '../../base/text/wording';
import { sentencesOf } from '../../base/words/dialogue';
import type { CriticalField } from '../../events/events';

const REQUEST = /\?|\b(?:please|kindly|I(?: will|['’]ll)?(?: also| just| first)? need)\b/i;
const ASKS_FOR =
  /\b(?:what(?:['’]s| is| are| was)|which|provide|give|tell|share|send me|spell|repeat|read|say|confirm|verify|double-check|have|get|need|enter|know)\b(.*)/i;
const ASKS_AGAIN =
  /\b(?:repeat|spell|say|read) (?:that|it|this|them|those)\b|\b(?:didn['’]t|did not|couldn['’]t|could not) (?:quite )?(?:catch|hear)|\bcome again\b|\bpardon\?/i;
/** What follows these is what the field is wanted for, or another thing that is wanted. */
const END_OF_OBJECT =
  /\b(?:so (?:that|I|we)|in order to|(?:that|whether|if) (?:you|I|we)|me to|to (?:proceed|continue))\b.*/;
const BULLET = /^(?:[-*•]|\d+\.)/;
const NEW = /\bnew\b(?! (?:york|jersey|mexico|hampshire|orleans|zealand|delhi))/;
const FOR_THE_NEW = /^\W*(?:and )?for (?:the|your) new\b/i;

const SUFFIX = / (?:ids?|numbers?|codes?|address)$/;
const SYNONYMS = new Map([
  ['zip', 'zip|post(?:al)? ?code'],
  ['postcode', 'zip|post(?:al)? ?code'],
  ['email', 'e-?mail'],
  ['phone', 'phone|mobile|telephone'],
  ['dob', 'date of birth|birth ?date'],
]);

const patterns = new Map<string, RegExp>();

/**
 * The fields that `said` asks to be given, repeated or spelt. A request that names none, as in
 * "Could you spell that?", is for the `latest` that the customer gave. Reading a value back asks for nothing.
 */
export function fieldsAskedIn(
  said: string,
  fields: readonly CriticalField[],
  latest: readonly CriticalField[],
  isMissing: (field: CriticalField) => boolean,
  writes: readonly string[],
): readonly CriticalField[] {
  if (!REQUEST.test(said)) return [];
  const fieldsIn = (request: string): CriticalField[] => {
    const object = (ASKS_FOR.exec(request)?.[0] ?? '').toLowerCase().replace(END_OF_OBJECT, '');
    if (!object) return [];
    const wantsNew = NEW.test(object) || FOR_THE_NEW.test(request);
    const isOld = (field: CriticalField) =>
      wantsNew && !isMissing(field) && isOnFile(field, writes);
    const open = fields.filter((field) => !isReadBack(field, object) && !isOld(field));
    const byName = open.filter(({ name }) => isNamedIn(object, name));
    const byArgument = open.filter(
      (field) =>
        field.uses.some(({ argument }) => isNamedIn(object, argument)) &&
        !byName.some((named) => shareArgument(named, field)),
    );
    // "Your order number" may be any of several orders, and then means those still to come.
    const toCome = byArgument.filter(isMissing);
    return [...byName, ...(toCome.length > 0 ? toCome : byArgument.slice(0, 1))];
  };
  const requests = sentencesOf(withListsInline(said)).filter((sentence) => REQUEST.test(sentence));
  const asked = requests.flatMap(fieldsIn);
  return asked.length === 0 && ASKS_AGAIN.test(said) ? latest : [...new Set(asked)];
}

/** The items under "I need:" belong to that sentence, so they are joined to it. */
function withListsInline(text: string): string {
  if (!text.includes('\n')) return text;
  let [joined, inList] = ['', false];
  for (const line of text.split('\n').map((one) => one.trim())) {
    if (inList && BULLET.test(line)) joined += line.replace(BULLET, ',');
    else if (line) [joined, inList] = [`${joined}\n${line}`, line.endsWith(':')];
  }
  return joined;
}

function isReadBack({ value }: CriticalField, object: string): boolean {
  return value.length >= 3 && object.includes(value.toLowerCase());
}

/** What a record is looked up by exists already, so "the new address's zip" is another zip. */
function isOnFile({ name, uses }: CriticalField, writes: readonly string[]): boolean {
  const names = [name, ...uses.map(({ argument }) => argument)];
  return (
    !names.some((one) => NEW.test(inWords(one))) &&
    (uses.length === 0 || uses.some(({ tool }) => !writes.includes(tool)))
  );
}

function shareArgument(a: CriticalField, b: CriticalField): boolean {
  return a.uses.some(({ argument }) => b.uses.some((use) => use.argument === argument));
}

/** Whether a lower-case text speaks of a field or an argument, as far as its name tells. */
export function isNamedIn(text: string, name: string): boolean {
  let pattern = patterns.get(name);
  if (!pattern) {
    // `\b` knows only ASCII. Scripts without case are let through, as some have no spaces either.
    pattern = new RegExp(`(?<![\\p{Ll}\\d_])(?:${formsOf(name).join('|')})(?!\\p{Ll})`, 'u');
    patterns.set(name, pattern);
  }
  return pattern.test(text);
}

/** `order_id` is "order id", "order number" or "which order". `last_name` is also "your full name". */
function formsOf(name: string): string[] {
  const label =
    inWords(name.replace(/.*\./, ''))
      .replace(/[^\p{L}\p{M}\p{N} ]/gu, '')
      .trim() || 'value';
  const head = label.replace(SUFFIX, '');
  const synonyms = SYNONYMS.get(head);
  if (synonyms) return [synonyms];
  if (/ (?:ids?|numbers?)$/.test(label))
    return [`${head}(?:['’]s)? (?:ids?|numbers?|references?|codes?|#)`, `which ${head}`];
  return /^(?:first|last) name$/.test(head) ? [head, '(?:your|full|first and last) name'] : [head];
}
