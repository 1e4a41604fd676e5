// What a log shows of its own words: which are ordinary, and which name a thing or a place.

import { bare, type Field, type Text, wordsIn } from './texts';

export interface Vocabulary {
  /** The agent, its prompt or its tools have them in lower case. */
  lower: ReadonlySet<string>;
  /** The words of products, places and the like in the data, and of the tools and the suite's prompt. */
  things: ReadonlySet<string>;
}

/** Names that are everyday words too, whether or not the log uses them so. */
export const ALSO_WORDS: ReadonlySet<string> = new Set(
  `april art august baker banks bell berry best bill bishop black brook brooks brown bush carol case chase
  cook cross dawn day dean drew early faith field fields ford forest fox frank gene grace grant gray green grey
  guy hall hill hope hunt hunter jack joy june king lane little long love major mark max may miles miller
  page park pat penny porter price ray reed rice rich rob rock rose ruby short sky small snow stone strong sue
  summer swift walker wall ward waters wells west white will winter wise wolf wood woods young`.split(
    /\s+/,
  ),
);

/** Often capitalised beside a name, and never part of it. */
const BESIDE_NAMES = `hi hello hey dear thanks sorry yes no my the it its this that from to for in at on and
  with please street avenue road drive airport`;

const THING_FIELD =
  /\b(?:city|town|state|country|region|address\d?|street|location|origin|destination|airport|product|item|brand|model|colou?r|size|material|style|plan|tier|status|type|category|carrier|airline|company|merchant|store|hotel|currency|month)s?(?: name| \d)?$/;
const THING_RECORD = /\b(?:price|sku|(?:product|item|plan) id|quantity)\b/;
const LOWER_CASE = /(?<![\p{L}\p{N}_@.-])\p{Ll}+(?![\p{L}\p{N}_@]|[.-][\p{L}\p{N}])/gu;

/** `definitions` are the texts of the tools' own, and `policy` is the suite's prompt. */
export function vocabularyOf(
  texts: readonly Text[],
  definitions: readonly string[],
  policy: string,
): Vocabulary {
  const things = texts.flatMap((one) => (isThing(one) ? one.text : []));
  const careful = texts.flatMap(({ by, text }) => (by === 'agent' || by === 'prompt' ? text : []));
  const keys = texts.flatMap(({ key, parent }) => [key, parent].filter((one) => !/\d/.test(one)));
  const written = [
    ...careful,
    ...things,
    ...definitions,
    ...new Set(keys),
    policy,
    BESIDE_NAMES,
  ].join('\n');
  // What a tool's description quotes is an example, and may be a name.
  const terms = definitions.map((text) => text.replace(/(?:["'(]|\be\.g\.).*/g, ''));
  return {
    lower: new Set(written.match(LOWER_CASE)?.map(bare)),
    things: new Set(wordsIn([...things, ...terms, policy].join('\n'))),
  };
}

export function isThing({ key, parent, siblings }: Field): boolean {
  if (parent === 'options' || THING_FIELD.test(key)) return !/mail/.test(key);
  return /^(?:name|title)$/.test(key) && THING_RECORD.test(siblings);
}

/** Nobody is called so, as far as the log shows. */
export function isPlain(word: string, { lower }: Vocabulary): boolean {
  return lower.has(word) && !ALSO_WORDS.has(word);
}

const NAMES_OF_DAYS = Array.from({ length: 12 }, (_, month) => new Date(2001, month, 8 + month))
  .flatMap((day) =>
    (['long', 'short'] as const).map((form) =>
      day.toLocaleDateString('en', { month: form, weekday: form }),
    ),
  )
  .flatMap(wordsIn);

/** Months and days of the week, in full and cut short. */
export const CALENDAR: ReadonlySet<string> = new Set(NAMES_OF_DAYS);

/** Whether a May or an April stands beside the number of a day or a year. */
export function isDate(word: string, before: string, after: string): boolean {
  const leads = /(?<![\d-]|\d )\d\d?(?:st|nd|rd|th)?(?: of)?[ -]$/;
  const follows = /^[ -](?:\d\d?|20\d\d)(?![ .-]?\d)|^ \d\d? 20\d\d\b/;
  return CALENDAR.has(word) && (leads.test(before) || follows.test(after));
}
