// Reads from English text which critical fields an agent asks for.

import { inWords } from '../../base/text/wording';
import { sentencesOf } from '../../base/words/dialogue';
import type { CriticalField } from '../../events/events';
import { isNamedIn } from './field-names';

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

type IsWanting = (field: CriticalField) => boolean;

/**
 * The fields that `said` asks to be given, repeated or spelt. A request that names none, as in
 * "Could you spell that?", is for the `latest` that the customer gave. Reading a value back asks for nothing.
 */
export function fieldsAskedIn(
  said: string,
  fields: readonly CriticalField[],
  latest: readonly CriticalField[],
  isWanting: IsWanting,
  writes: readonly string[],
): readonly CriticalField[] {
  if (!REQUEST.test(said)) return [];
  const asked = sentencesOf(withListsInline(said))
    .filter((sentence) => REQUEST.test(sentence))
    .flatMap((request) => fieldsInRequest(request, fields, isWanting, writes));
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

function fieldsInRequest(
  request: string,
  fields: readonly CriticalField[],
  isWanting: IsWanting,
  writes: readonly string[],
): CriticalField[] {
  const object = (ASKS_FOR.exec(request)?.[0] ?? '').toLowerCase().replace(END_OF_OBJECT, '');
  if (!object) return [];
  const wantsNew = NEW.test(object) || FOR_THE_NEW.test(request);
  const open = fields.filter(
    (field) =>
      !isReadBack(field, object) && !(wantsNew && !isWanting(field) && isOnFile(field, writes)),
  );
  const byName = open.filter(({ name }) => isNamedIn(object, name));
  const byArgument = open.filter(
    (field) =>
      field.uses.some(({ argument }) => isNamedIn(object, argument)) &&
      !byName.some((named) => shareArgument(named, field)),
  );
  return [...byName, ...stillToCome(byArgument, isWanting)];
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

/** "Your order number" may be any of several orders, and then means those still to come. */
function stillToCome(fields: readonly CriticalField[], isWanting: IsWanting): CriticalField[] {
  const wanting = fields.filter(isWanting);
  return wanting.length > 0 ? wanting : fields.slice(0, 1);
}
