import { memoize } from '../../base/data/memoize';
import type { PromptFile } from '../prompt';
import { isProse, type Sentence, sentencesOf } from './sentences';
import { type PromptSource, sourceOf } from './source';

/** A prompt, taken apart once for all rules. */
export interface ParsedPrompt {
  sources: readonly PromptSource[];
  /** Those that can instruct: no code and no sample dialogue. */
  sentences: readonly Sentence[];
}

export const parsePrompt = memoize((files: readonly PromptFile[]): ParsedPrompt => {
  const sources = files.map(sourceOf);
  return { sources, sentences: sources.flatMap(sentencesOf).filter(({ example }) => !example) };
});

/** The opening sentence, which says what the agent is for. */
export const roleOf = ({ sentences }: ParsedPrompt) => sentences.find(isProse)?.plain ?? '';
