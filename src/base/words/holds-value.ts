import { mentions } from './mentions';
import { holdsSound, soundOf, spokenWords } from './spoken';

/** Whether a text gives a value, written or as it sounds. `words` saves reading the text again. */
export function holdsValue(text: string, value: string, words = spokenWords(text)): boolean {
  return holdsSpoken(text, words, value, soundOf(value));
}

/** The same, for a caller that has both the text's words and the value's sound. */
export function holdsSpoken(
  text: string,
  words: readonly string[],
  value: string,
  sound: string,
): boolean {
  if (!value.trim()) return false;
  // Only its capitals tell the state of Maine from the word "me".
  if (/^[A-Z]{1,2}$/.test(value))
    return new RegExp(String.raw`\b${[...value].join('(?:\\W{0,2}| as in \\w+, )')}\b`).test(text);
  if (holdsSound(words, sound)) return true;
  // By sound, two numbers in a row are one, and 84.50 is not 84.5.
  return (
    text.toLowerCase().includes(value.toLowerCase().replace(/\.0+$/, '')) && mentions(text, value)
  );
}
