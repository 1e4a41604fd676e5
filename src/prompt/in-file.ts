// Which prompts a file holds: it is one, or has some among its code or data.

import { listOf } from '../base/text/wording';
import { holdsParts } from './embedded/part';
import type { Problem } from './embedded/reader';
import { nameOf, type PromptFile } from './prompt';

export const isCode = (file: string) => holdsParts(file) && !/\.(json|ya?ml)$/i.test(file);

/** `agent.py#NAME` names a string in that file. In any other file's name, a `#` is only a character. */
export function splitName(typed: string): { path: string; name?: string } {
  const hash = [...typed.matchAll(/#/g)].find(({ index }) => holdsParts(typed.slice(0, index)));
  return hash
    ? { path: typed.slice(0, hash.index), name: typed.slice(hash.index + 1) }
    : { path: typed };
}

/** A file of data in which none is found is taken as one. */
export async function promptsIn(file: string, text: string): Promise<PromptFile[]> {
  // The parsers are loaded only for the files that need them.
  const found = holdsParts(file) ? (await import('./embedded/read')).findParts(file, text) : [];
  return found.length > 0 || isCode(file) ? found : [{ file, text }];
}

/** What is surely a prompt in a file of code, but cannot be read. */
export async function skippedIn(file: string, text: string) {
  return isCode(file) ? (await import('./embedded/read')).skippedParts(file, text) : [];
}

/** The prompt of that name, or else the file's only one. */
export async function promptIn(
  file: string,
  text: string,
  name?: string,
): Promise<PromptFile | Problem> {
  if (name !== undefined) return (await import('./embedded/read')).readPart(file, text, name);
  if (!holdsParts(file)) return { file, text };
  // The rest of a file of data may hold keys, so it is never taken whole.
  const found = (await promptsIn(file, text)).filter(({ part }) => part);
  const skipped = await skippedIn(file, text);
  const names = [...found.map(nameOf), ...skipped.map((one) => `${file}#${one.name}`)];
  if (names.length < 2) return found[0] ?? skipped[0] ?? { problem: noPromptIn(file) };
  return { problem: `${file} holds several prompts. Name one: ${listOf(names, 'or')}.` };
}

export function noPromptIn(file: string): string {
  if (holdsParts(file) && !isCode(file))
    return `No prompt was found in ${file}. Name the path of its key, as in ${file}#agent.instructions.`;
  return `No prompt was found in ${file}. Name its variable, as in ${file}#NAME. If only running the code can give it, a suite can have "prompt: {command: …}".`;
}
