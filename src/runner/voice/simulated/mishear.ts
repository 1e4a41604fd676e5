import { randomFrom } from '../../../base/data/random';
import { DIGIT_NAMES } from '../../../base/words/number-words';
import { spellOut } from '../../../base/words/spelling';
import type { Utterance } from '../channel';
import { CHANCES, type Chances } from './chances';
import { isCommon, seemsEnglish } from './english';
import { type Ear, hearCharacter, hearDigitName, hearName, hearValue, hearWord } from './slips';

/** A letter with its spelling word, or else a word or value without the punctuation around it. */
const TOKEN =
  /(?:\b([A-Za-z]) (?:as|like) in [A-Za-z-]+|#?[\p{L}\d]+(?:['’@._+-]+[\p{L}\d]+)*)( ?)/gu;
const SPELT = /^#?[a-z\d](?:[-.][a-z\d])*$/i;

/** What a recogniser might make of a text. The same utterance is always heard the same. */
export function mishear(
  { text, rate, noise, seed }: Pick<Utterance, 'text' | 'rate' | 'noise' | 'seed'>,
  chances: Chances = CHANCES,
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
