// Reads from English text which critical fields an agent asks for.
import type { CriticalField } from '../../events/events';
import { sentencesOf } from '../../text/dialogue';
import { inWords } from '../../text/wording';

const REQUEST = /\?|\b(?:please|kindly|I(?: will|['’]ll)?(?: also| just| first)? need)\b/i;
const ASKS_FOR =
  /\b(?:what(?:['’]s| is| are| was)|which|provide|give|tell|share|send me|spell|repeat|read|say|confirm|verify|double-check|have|get|need|enter|know)\b(.*)/i;
const ASKS_AGAIN =
  /\b(?:repeat|spell|say|read) (?:that|it|this|them|those)\b|\b(?:didn['’]t|did not|couldn['’]t|could not) (?:quite )?(?:catch|hear)|\bcome again\b|\bpardon\?/i;
/** What follows these is what the field is wanted for, or another thing that is wanted. */
const END_OF_OBJECT =
  /\b(?:so (?:that|I|we)|in order to|(?:that|whether|if) (?:you|I|we)|me to|to (?:proceed|continue))\b.*/;
const SUFFIX = / (?:ids?|numbers?|codes?|address)$/;
const SYNONYMS: Record<string, string> = {
  zip: 'zip|post(?:al)? ?code',
  postcode: 'zip|post(?:al)? ?code',
  email: 'e-?mail',
  phone: 'phone|mobile|telephone',
  dob: 'date of birth|birth ?date',
};

/**
 * The fields that `said` asks to be given, repeated or spelt. A request that names none, as in
 * "Could you spell that?", is for the `latest` that the customer gave. Reading a value back asks for nothing.
 */
export function fieldsAskedIn(
  said: string,
  fields: readonly CriticalField[],
  latest: readonly CriticalField[],
  isWanting: (field: CriticalField) => boolean,
): readonly CriticalField[] {
  if (!REQUEST.test(said)) return [];
  const requests = sentencesOf(
    said.replace(/:\s*(?:\n\s*(?:[-*•]|\d+\.)[^\n]*)+/g, (list) =>
      list.replace(/\s*\n\s*(?:[-*•]|\d+\.)/g, ','),
    ),
  );
  const asked = new Set<CriticalField>();
  for (const request of requests.filter((one) => REQUEST.test(one))) {
    const object = (ASKS_FOR.exec(request)?.[0] ?? '').toLowerCase().replace(END_OF_OBJECT, '');
    if (!object) continue;
    const open = fields.filter(
      ({ value }) => value.length < 3 || !object.includes(value.toLowerCase()),
    );
    const byName = open.filter(({ name }) => patternFor(name).test(object));
    const byArgument = open.filter(({ uses }) =>
      uses.some(({ argument }) => patternFor(argument).test(object)),
    );
    // "Your order number" may be any of several orders, and then means those still to come.
    const others = byArgument.filter(
      (field) =>
        !byName.some(({ uses }) =>
          uses.some(({ argument }) => field.uses.some((use) => use.argument === argument)),
        ),
    );
    const meant = others.length > 1 ? others.filter(isWanting) : others;
    for (const field of [...byName, ...(meant.length > 0 ? meant : others.slice(0, 1))])
      asked.add(field);
  }
  return asked.size === 0 && ASKS_AGAIN.test(said) ? latest : [...asked];
}

const patterns = new Map<string, RegExp>();

/** `order_id` is "order id", "order number" or "which order". `last_name` is also "your full name". */
function patternFor(name: string): RegExp {
  const known = patterns.get(name);
  if (known) return known;
  const label =
    inWords(name.replace(/.*\./, ''))
      .replace(/[^\p{L}\p{N} ]/gu, '')
      .trim() || 'value';
  const head = label.replace(SUFFIX, '');
  const isId = / (?:ids?|numbers?)$/.test(label) && !SYNONYMS[head];
  const forms = isId
    ? [`${head}(?:['’]s)? (?:ids?|numbers?|references?|codes?|#)`, `which ${head}`]
    : [
        SYNONYMS[head] ?? head,
        ...(/^(?:first|last) name$/.test(head) ? ['(?:your|full|first and last) name'] : []),
      ];
  const pattern = new RegExp(`\\b(?:${forms.join('|')})(?![a-z])`, 'u');
  patterns.set(name, pattern);
  return pattern;
}
