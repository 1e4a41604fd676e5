import type { PromptFile } from '../../suite/prompt';
import { type Sentence, sentencesOf } from './sentences';
import { type Source, sourceOf } from './source';

/** A prompt, taken apart once for all rules. */
export interface Reading {
  sources: readonly Source[];
  /** Those that can instruct: no code and no sample dialogue. */
  sentences: readonly Sentence[];
}

/** Works `derive` out once for each key, for as long as the key lives. */
export function once<Key extends object, Value>(derive: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, derive(key));
    return known.get(key) as Value;
  };
}

export const read = once((files: readonly PromptFile[]): Reading => {
  const sources = files.map(sourceOf);
  return { sources, sentences: sources.flatMap(sentencesOf).filter(({ example }) => !example) };
});
