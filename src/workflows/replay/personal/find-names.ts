// The names that a log's structure shows: in fields, after labels, and inside emails and ids.

import { nameInWords } from '../../../suite/domain/tool-words';
import { EMAIL } from './emails';
import { bare, type Text, WORD, wordsIn } from './texts';
import { ALSO_WORDS, isPlain, isThing, type Vocabulary } from './vocabulary';

/** The bare words of one name. */
export type Name = readonly string[];

const PERSON =
  '(?:customer|user|client|member|passenger|guest|patient|contact|owner|holder|cardholder|recipient|sender|payee|beneficiary|caller|author|travell?er|driver|employee|student|person|attendee|buyer|profile)s?';
const NAME_FIELD = new RegExp(
  String.raw`\b(?:(?:first|last|middle|given|family|full|sur|fore|nick|maiden|legal|preferred|billing|shipping|[fl]|${PERSON}(?: s)?) ?names?|name on \w+)$`,
);
const NO_PERSON =
  /\b(?:app|bank|branch|business|class|column|course|department|device|domain|event|field|file|folder|function|group|host|method|organi[sz]ation|package|path|project|restaurant|room|service|station|table|team|tool) ?names?$/;
const PERSON_FIELD = new RegExp(String.raw`\b${PERSON}$`);
const PERSON_ID = new RegExp(String.raw`\b${PERSON}(?: id)?$`);
const OF_PERSON = new RegExp(String.raw`\b(?:${PERSON}|e ?mail|phone|dob|birth|zip|address)\b`);

const LABELLED =
  /([\p{L}_'’ ]{1,30})["'*]*[:=>][\s"'*]{0,6}(\p{Lu}[\p{L}’'-]*\p{L}(?: \p{Lu}[\p{L}’'-]*\p{L}){0,3})/gu;
const ID_WITH_NAME = /(?<![\p{L}\d])\p{L}{2,20}[_.]\p{L}{2,20}[_.]?\d+(?![\p{L}\d])/gu;
const TITLE = /^(?:mrs?|ms|mx|miss|dr|prof|jr|sr)$/;
const NOBODY =
  /^(?:agent|ai|assistant|bot|customer|human|none|null|system|unknown|user|true|false|yes|no)$/i;
const MAX_WORDS = 6;

export function namesInStructure(texts: readonly Text[], vocabulary: Vocabulary): Name[] {
  const isName = (words: Name) => !words.some((word) => isPlain(word, vocabulary));
  const inFields = texts.filter((one) => isNameField(one, vocabulary));
  // A first name and a last name that follow one another in a record are one person's.
  const whole = inFields.flatMap((one, at) => {
    const next = inFields[at + 1];
    if (isSecondPart(inFields[at - 1], one)) return [];
    return [nameIn(isSecondPart(one, next) ? `${one.text} ${next?.text}` : one.text)];
  });
  const labelled = texts.flatMap(({ text, by }) =>
    [...text.matchAll(LABELLED)].flatMap(([, label = '', value = '']) => {
      const [key, name] = [nameInWords(label), nameIn(value)];
      const isOwn = key === 'name' && by !== 'agent' && !vocabulary.things.has(name[0] ?? '');
      return isOwn || NAME_FIELD.test(key) ? [name] : [];
    }),
  );
  const joined = texts.flatMap(({ text, key, by }) => [
    ...(text.match(EMAIL) ?? []).map((email) => email.replace(/(?:[+@]|%40).*/, '')),
    ...((by !== 'data' || PERSON_ID.test(key) ? text.match(ID_WITH_NAME) : null) ?? []),
  ]);
  // One word before the @ may be a role, unless the customer also writes it as a name.
  const said = texts.flatMap(
    ({ by, text }) => (by === 'customer' && text.match(/\p{Lu}\p{Ll}+/gu)) || [],
  );
  const capitalised = new Set(said.map(bare));
  const inside = joined
    .map(nameIn)
    .filter((words) => words.length > 1 || capitalised.has(words[0] ?? ''));
  return [...whole, ...[...labelled, ...inside].filter(isName)];
}

function isNameField(field: Text, { things }: Vocabulary): boolean {
  const { key, parent, siblings, text } = field;
  if (text.includes('@') || text.split(' ').length > MAX_WORDS || NOBODY.test(text)) return false;
  if (NAME_FIELD.test(key) || (/^(?:first|last|given|family)$/.test(key) && /name/.test(parent)))
    return true;
  if (isThing(field)) return false;
  if (/^(?:display )?name$/.test(key)) return OF_PERSON.test(`${parent},${siblings}`);
  if (/\d/.test(text)) return false;
  // Whatever else has a name is taken for a person, unless the tools or the prompt have its words.
  const isTerm = (word: string) => things.has(word) && !ALSO_WORDS.has(word);
  if (/names?$/.test(key)) return !NO_PERSON.test(key) && !wordsIn(text).some(isTerm);
  return PERSON_FIELD.test(key) && !wordsIn(text).every(isTerm);
}

function isSecondPart(first: Text | undefined, second: Text | undefined): boolean {
  const isPair = /first|given/.test(first?.key ?? '') && /last|family|sur/.test(second?.key ?? '');
  return isPair && first?.siblings === second?.siblings;
}

/** Without titles and initials, nor the "van" or "de" among capitalised words. */
export function nameIn(written: string): Name {
  const words = written.match(WORD) ?? [];
  const isParticle = (word: string) =>
    /^\p{Ll}{2,3}$/u.test(word) && new RegExp(` ${word} .*\\p{Lu}`, 'u').test(written);
  return wordsIn(words.filter((word) => !isParticle(word)).join(' ')).filter(
    (word) => /..|\p{Lo}/u.test(word) && !TITLE.test(bare(word)),
  );
}
