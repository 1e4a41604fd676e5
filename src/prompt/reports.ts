import type { Fix } from '../base/text/finding';
import type { Instruction } from './meaning/instructions';
import { locate, textOf } from './reading/sentences';
import type { Report } from './rule';

export interface SafeWording {
  /** The safe rule, to stand in place of the sentence. */
  rule: string;
  /** To stand in place of "without asking", so that what the sentence says of the action stays. */
  proviso?: string;
}

/** It has a fix only if the whole sentence is the unsafe instruction. */
export function reportOn(instruction: Instruction, message: string, remedy?: SafeWording): Report {
  const { sentence, span, clause, isWholeSentence } = instruction;
  const without = remedy?.proviso ? clause.indexOf(' without ') + 1 : 0;
  const part = without ? { start: span.end - clause.length + without, end: span.end } : span;
  const at = locate(sentence, part);
  if (!remedy || !isWholeSentence) return { at, message };
  const written = textOf(sentence);
  // Emphasis that opens or closes outside the replaced words would be left with one end.
  const isBalanced = without ? !/[*`]/.test(written) : written.split('**').length % 2 === 1;
  const text = (without && remedy.proviso) || remedy.rule;
  const fix: Fix = {
    title: `Replace with "${text}"`,
    location: without ? at : locate(sentence),
    text,
  };
  const leavesRest = without && /\w/.test(sentence.plain.slice(span.end));
  return { at, message, fix: isBalanced && !leavesRest ? fix : undefined };
}
