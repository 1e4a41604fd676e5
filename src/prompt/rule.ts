import type { Fix, Location, Severity } from '../base/text/finding';
import { listOf } from '../base/text/wording';
import type { LintContext } from './context';
import { fixOf } from './edit';
import type { Instruction } from './meaning/instructions';
import { endOfSystemText, sourceOf } from './prompt';
import { locate, type ParsedPrompt, spanOf, textOf } from './sentences';

export interface Rule {
  id: string;
  severity: Severity;
  check(prompt: ParsedPrompt, context: LintContext): Report[];
}

/** A finding, before it has its rule's id and severity. */
export interface Report {
  at: Location;
  message: string;
  fix?: Fix;
}

interface SafeWording {
  /** The safe rule, to stand in place of the sentence. */
  rule: string;
  /** To stand in place of "without asking", so that what the sentence says of the action stays. */
  proviso?: string;
}

export const VERIFICATION_RULE =
  "Verify the customer's identity before you look at or change an account.";

export function confirmationRule(tools: readonly string[]): string {
  const action =
    tools.length > 0 ? `you call ${listOf(tools, 'or')}` : 'any action that cannot be undone';
  return `Before ${action}, say exactly what you will do and wait for a clear yes.`;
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
  const replaced = without ? spanOf(sentence, part) : sentence;
  const fix = fixOf(`Replace with "${text}"`, sentence.source, replaced, text);
  const leavesRest = without && /\w/.test(sentence.plain.slice(span.end));
  return { at, message, fix: isBalanced && !leavesRest ? fix : undefined };
}

/** The prompt's last line with text on it, and a fix that adds the rule as a paragraph below. */
export function missingRule({ sources }: ParsedPrompt, rule: string) {
  const source =
    sources.findLast(({ text }) => text.trim()) ??
    sources.at(-1) ??
    sourceOf({ file: '', text: '' });
  const end = endOfSystemText(source);
  const quote = source.text.slice(0, end).split('\n').at(-1)?.trimStart() ?? '';
  const text = end > 0 ? `\n\n${rule}` : rule;
  const fix = fixOf(`Add "${rule}"`, source, { start: end, end }, text);
  return { location: source.locate(end - quote.length, end), quote, fix };
}
