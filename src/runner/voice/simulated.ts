import { pick, type Random, randomFrom } from '../../base/data/random';
import { capitalised } from '../../base/text/wording';
import { DIGIT_NAMES } from '../../base/words/number-words';
import { spellOut } from '../../base/words/spelling';
import type { Channel, Utterance } from './channel';

/** The listener to one utterance. */
interface Ear {
  chances: typeof CHANCES;
  random: Random;
  /** Whether a mistake of this chance happens, on this line. */
  slips(chance: number): boolean;
}

/** How often the simulated recogniser errs, as set from one half of the utterances that docs/measurements.md describes. */
export const CHANCES = {
  // Each of these is for one character, word or value, in a quiet room at the usual speed.
  digit: 0.012,
  letter: 0.25,
  /** A name, or a word inside an email or id, written as another that sounds like it. */
  name: 0.35,
  word: 0.09,
  shortWordLost: 0.05,
  noAsGo: 0.005,
  // These multiply a character's chance: "W 1 8 3", and "W as in Whiskey".
  spelt: 0.7,
  speltWithWord: 0.1,
  // Every chance above grows by this many times at full noise, and at double speed.
  noise: 1.5,
  speed: 0.5,
  /** A value written another way that sounds the same. The line does not change this. */
  rewritten: 0.3,
};

/** A letter with its spelling word, or else a word or value without the punctuation around it. */
const TOKEN =
  /(?:\b([A-Za-z]) (?:as|like) in [A-Za-z-]+|#?[\p{L}\d]+(?:['’@._+-]+[\p{L}\d]+)*)( ?)/gu;
const SPELT = /^#?[a-z\d](?:[-.][a-z\d])*$/i;

// Words that other languages use as often, such as "a", "no", "in" and "me", are left out.
const COMMON = new Set([
  ...`the and you your my it its it's i'm i'd i'll that that's this what with for of to is are have
  has can could would please yes not don't thanks thank sorry sure okay hi hello how why when from
  they we our just like need want order number name email zip code address phone account dot dash at
  go ahead all right be about there here one now`.split(/\s+/),
  ...DIGIT_NAMES,
]);
const PLAIN_WORD = /(?<!\S)\p{L}[\p{Ll}\p{Lo}'’]+(?=[,.!?:;]*(?!\S))/gu;
const OTHER_SCRIPT = /[^\P{L}\p{Script=Latin}]/u;

const CHARACTERS = alike(
  'b d p v, c z, d t e, g j, a k j, a h, m n, f s x, i y r, q u w, l o, 5 9, 1 9, 2 3, 3 8, 6 8, 4 0, 6 7',
);

const WORDS = alike(
  `to two, for four, ate eight, won one, right write, new knew, by buy, here hear, week weak,
  wait weight, would wood, order older, card cart, can can't, cancel council, mail male, bill build,
  plan plane, phone foam, data date, line lime, item items, charge change, want won't, sent send,
  back bag, size sides, blue blew, red read, please police, zip sip, code cold, the a, and in,
  is as, it at, my by, that than, this these, have had, return returned, address dress, name main,
  refund refunds, fifteen fifty, thirteen thirty, fourteen forty, sixteen sixty`,
);

const SHORT_WORDS = new Set('a an the to of in on at it is and for my so do be or me'.split(' '));

/** Other ways to write the sounds of a name. */
const RESPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/([b-df-hj-np-tv-z])\1/, '$1'],
  [/(?<=[aeiou])([lnrst])(?=[aeiou])/, '$1$1'],
  [/ph/, 'f'],
  [/c(?=[aour])/, 'k'],
  [/(?<!c)k/, 'c'],
  [/z/, 's'],
  [/(?<=.)y/, 'i'],
  [/(?<=.)i/, 'e'],
  [/(?<=.)e(?=.)/, 'a'],
  [/(?<=.)a/, 'e'],
  [/(?<=.)o/, 'a'],
  [/(?<=.)u/, 'o'],
  [/m/, 'n'],
  [/v/, 'b'],
  [/t(?!h)/, 'd'],
];

/** Makes a recogniser's kind of mistakes in the text itself, with no audio. */
export const simulatedChannel: Channel = {
  async carry(utterance, signal) {
    signal.throwIfAborted();
    return { heard: utterance.recognise ? mishear(utterance) : utterance.text };
  },
};

/** What a recogniser might make of a text. The same utterance is always heard the same. */
export function mishear(
  { text, rate, noise, seed }: Pick<Utterance, 'text' | 'rate' | 'noise' | 'seed'>,
  chances = CHANCES,
): string {
  if (!seemsEnglish(text)) return text;
  const random = randomFrom(seed);
  const strain = 1 + chances.noise * noise ** 2 + chances.speed * Math.max(0, rate - 1);
  // As if each mistake had `strain` tries, so that no chance passes 1.
  const ear: Ear = { chances, random, slips: (chance) => random() >= (1 - chance) ** strain };
  return text.replace(TOKEN, (match, aided: string | undefined, space: string, at: number) => {
    const token = match.trimEnd();
    if (aided) return hearAided(token, aided, ear) + space;
    const before = text.slice(Math.max(0, at - 3), at);
    const after = text.slice(at + match.length, at + match.length + 2);
    const heard = hearToken(token, before, after, ear);
    if (heard) return heard + space;
    // The last word of a sentence is stressed, and so is not lost.
    return space ? '' : token;
  });
}

/** A bare name or id has no language, and counts as English. */
function seemsEnglish(text: string): boolean {
  const words = text.replaceAll(' as in ', ' the ').match(PLAIN_WORD) ?? [];
  const common = words.filter(isCommon).length;
  if (common > 0 && common * 7 >= words.length) return true;
  return !OTHER_SCRIPT.test(text) && words.filter((word) => word >= 'a').length < 2;
}

function isCommon(word: string): boolean {
  return COMMON.has(word.toLowerCase().replace('’', "'"));
}

function hearAided(phrase: string, letter: string, ear: Ear): string {
  const heard = hearCharacter(letter, ear, ear.chances.speltWithWord);
  return heard === letter ? phrase : spellOut(heard);
}

function hearToken(token: string, before: string, after: string, ear: Ear): string {
  if (SPELT.test(token) && !isOneLetterWord(token, after))
    return token.replace(/[a-z\d]/gi, (one) => hearCharacter(one, ear, ear.chances.spelt));
  if (/[\d@_]/.test(token)) return hearValue(token.replace('#', ''), ear);
  if (DIGIT_NAMES.includes(token.toLowerCase())) return hearDigitName(token, ear);
  return isName(token, before, after) ? hearName(token, ear) : hearWord(token, ear);
}

/** "I" and "a" are letters only among other letters. */
function isOneLetterWord(token: string, after: string): boolean {
  return token === 'I' ? !/^[A-Z\d]\b/.test(after) : /^a$/i.test(token) && /^[\w$]\S/.test(after);
}

/** A sentence's first word has a capital anyway, so it is a name only if the next has one too. */
function isName(token: string, before: string, after: string): boolean {
  if (!/^[A-Z][a-z]{2,}$/.test(token) || isCommon(token)) return false;
  return /[\p{L}\d,:] $/u.test(before) || /^[A-Z][a-z]/.test(after);
}

/** `care` is below 1 for a character that was spelt out. */
function hearCharacter(character: string, ear: Ear, care = 1): string {
  const isDigit = /\d/.test(character);
  if (!ear.slips(care * (isDigit ? ear.chances.digit : ear.chances.letter))) return character;
  // A recogniser loses count in a run of digits about as often as it mistakes one.
  if (isDigit && care === 1 && ear.random() < 0.5)
    return character.repeat(ear.random() < 0.7 ? 0 : 2);
  return inCaseOf(character, pick(ear.random, CHARACTERS.get(character.toLowerCase()) ?? []));
}

function hearDigitName(name: string, ear: Ear): string {
  const digit = String(DIGIT_NAMES.indexOf(name.toLowerCase()));
  return inCaseOf(name, DIGIT_NAMES[Number(hearCharacter(digit, ear, ear.chances.spelt))]);
}

function hearName(name: string, ear: Ear): string {
  if (!ear.slips(ear.chances.name)) return name;
  const lower = name.toLowerCase();
  const fitting = RESPELLINGS.filter(([letters]) => letters.test(lower));
  const respelling = pick(ear.random, fitting);
  return inCaseOf(name, respelling && lower.replace(...respelling));
}

/** Gives '' for a word that is lost. */
function hearWord(word: string, ear: Ear): string {
  const lower = word.toLowerCase();
  if (lower === 'no') return ear.slips(ear.chances.noAsGo) ? inCaseOf(word, 'go') : word;
  if (SHORT_WORDS.has(word) && ear.slips(ear.chances.shortWordLost)) return '';
  const others = WORDS.get(lower);
  return others && ear.slips(ear.chances.word) ? inCaseOf(word, pick(ear.random, others)) : word;
}

/** An id, a number or an email. Capitals and short runs are said as letters, the rest as words. */
function hearValue(value: string, ear: Ear): string {
  const [, own = value, domain = ''] = /^([^@]*)(@.*)$/.exec(value) ?? [];
  const heard = own.replace(/[A-Z]?[a-z]{3,}|[A-Za-z\d]/g, (part) =>
    part.length > 1 ? hearName(part, ear) : hearCharacter(part, ear),
  );
  const whole = (heard || own) + domain;
  return ear.random() < ear.chances.rewritten ? rewrite(whole, ear.random) : whole;
}

/** The same sounds, written as a recogniser might that does not know what kind of value it hears. */
function rewrite(value: string, random: Random): string {
  if (value.includes('@')) {
    const broken = value.replace('@', ' at ');
    return random() < 0.5 ? broken : broken.replaceAll('.', ' dot ');
  }
  if (/^\d{1,5}$/.test(value) && random() < 0.5)
    return [...value].map((digit) => DIGIT_NAMES[Number(digit)]).join(value.length > 2 ? ' ' : '-');
  return value.replace(/(?<=[a-z])[-_]?(?=\d)|_/gi, ' ').replace(/(?<=^\D*\d{3})(?=\d{4})/, '-');
}

function inCaseOf(original: string, heard = original): string {
  return /^[A-Z]/.test(original) ? capitalised(heard) : heard;
}

/** Each member of a group can be heard as any other. */
function alike(groups: string): ReadonlyMap<string, readonly string[]> {
  const others = new Map<string, string[]>();
  for (const group of groups.split(/,\s*/)) {
    const members = group.split(' ');
    for (const member of members)
      others.set(member, [...(others.get(member) ?? []), ...members.filter((m) => m !== member)]);
  }
  return others;
}
