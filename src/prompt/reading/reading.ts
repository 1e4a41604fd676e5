import { once } from '../../base/data/once';
import type { PromptFile } from '../prompt';
import { type Sentence, sentencesOf } from './sentences';
import { type Source, sourceOf } from './source';

/** A prompt, taken apart once for all rules. */
export interface Reading {
  sources: readonly Source[];
  /** Those that can instruct: no code and no sample dialogue. */
  sentences: readonly Sentence[];
}

export const read = once((files: readonly PromptFile[]): Reading => {
  const sources = files.map(sourceOf);
  return { sources, sentences: sources.flatMap(sentencesOf).filter(({ example }) => !example) };
});
