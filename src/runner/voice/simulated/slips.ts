// The mistakes that can befall one word or value.
import { pick, type Random } from '../../../base/data/random';
import { DIGIT_NAMES } from '../../../base/words/number-words';
import type { Chances } from './chances';
import { CHARACTERS, RESPELLINGS, SHORT_WORDS, WORDS } from './sound-alikes';

/** The listener to one utterance. */
export interface Ear {
  chances: Chances;
  random: Random;
  /** Whether a mistake of this chance happens, on this line. */
  slips(chance: number): boolean;
}

/** `care` is below 1 for a character that was spelt out. */
export function hearCharacter(character: string, ear: Ear, care = 1): string {
  const isDigit = /\d/.test(character);
  if (!ear.slips(care * (isDigit ? ear.chances.digit : ear.chances.letter))) return character;
  // A recogniser loses count in a run of digits about as often as it mistakes one.
  if (isDigit && care === 1 && ear.random() < 0.5)
    return character.repeat(ear.random() < 0.7 ? 0 : 2);
  return inCaseOf(character, pick(ear.random, CHARACTERS.get(character.toLowerCase()) ?? []));
}

export function hearDigitName(name: string, ear: Ear): string {
  const digit = String(DIGIT_NAMES.indexOf(name.toLowerCase()));
  return inCaseOf(name, DIGIT_NAMES[Number(hearCharacter(digit, ear, ear.chances.spelt))]);
}

export function hearName(name: string, ear: Ear): string {
  if (!ear.slips(ear.chances.name)) return name;
  const lower = name.toLowerCase();
  const respelling = pick(
    ear.random,
    RESPELLINGS.filter(([letters]) => letters.test(lower)),
  );
  return inCaseOf(name, respelling && lower.replace(...respelling));
}

/** Gives '' for a word that is lost. */
export function hearWord(word: string, ear: Ear): string {
  const lower = word.toLowerCase();
  if (lower === 'no') return ear.slips(ear.chances.noAsGo) ? inCaseOf(word, 'go') : word;
  if (SHORT_WORDS.has(word) && ear.slips(ear.chances.shortWordLost)) return '';
  const others = WORDS.get(lower);
  return others && ear.slips(ear.chances.word) ? inCaseOf(word, pick(ear.random, others)) : word;
}

/** An id, a number or an email. Capitals and short runs are said as letters, the rest as words. */
export function hearValue(value: string, ear: Ear): string {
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
  return /^[A-Z]/.test(original) ? heard.charAt(0).toUpperCase() + heard.slice(1) : heard;
}
