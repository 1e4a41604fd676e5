// A handle is an email address or an id such as ada_lovelace_12, which is made of other values.

import { holdsValue } from '../../base/words/holds-value';
import { findSound, holdsSound, soundOf, spokenWords } from '../../base/words/spoken';
import type { CriticalField } from '../../events/events';

const HANDLE = /[\p{L}\p{N}][@_][\p{L}\p{N}]/u;
const MAY_HAVE_HANDLE = /[@_]| dot /;
const WRITTEN = /[\p{L}\p{N}._+@-]+/gu;
const SPOKEN_EMAIL = /\b\w+(?: (?:dot|underscore) \w+){0,4} at \w+ dot \w+/g;

/** Whether `text` holds the field only as a part of a handle. `held` are all the fields that it holds. */
export function isOnlyInHandle(
  { value }: CriticalField,
  text: string,
  held: readonly CriticalField[],
): boolean {
  if (HANDLE.test(value)) return false;
  const rest = MAY_HAVE_HANDLE.test(text) ? withoutHandles(text, value.toLowerCase()) : text;
  if (rest !== text && !holdsValue(rest, value)) return true;
  // A handle that is spelt out has no form to know it by, but a critical one has a known sound.
  const around = held.filter(
    (other) => HANDLE.test(other.value) && other.value.toLowerCase().includes(value.toLowerCase()),
  );
  if (around.length === 0) return false;
  const words = spokenWords(rest);
  const before = words.length;
  for (const handle of around) {
    const run = findSound(words, soundOf(handle.value));
    if (run) words.splice(run.start, run.end - run.start);
  }
  return words.length < before && !holdsSound(words, soundOf(value));
}

/** Drops those that have `part` in them. A word stays in the place of each, so that the numbers around it do not join. */
function withoutHandles(text: string, part: string): string {
  const drop = (handle: string) => (handle.toLowerCase().includes(part) ? 'xxx' : handle);
  return text
    .replace(WRITTEN, (word) => (HANDLE.test(word) ? drop(word) : word))
    .replace(SPOKEN_EMAIL, drop);
}
