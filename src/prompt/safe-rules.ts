// The rules that a quick fix adds to a prompt, and where they go.

import type { Fix } from '../base/text/finding';
import { listOf } from '../base/text/wording';
import { endOfSystemText } from './prompt';
import type { ParsedPrompt } from './reading/reading';
import { sourceOf } from './reading/source';

/** The last line with text on it, and a fix that adds a paragraph below. */
export function ending({ sources }: ParsedPrompt, rule: string) {
  const source =
    sources.findLast(({ text }) => text.trim()) ??
    sources.at(-1) ??
    sourceOf({ file: '', text: '' });
  const text = source.text.slice(0, endOfSystemText(source));
  const quote = text.slice(text.lastIndexOf('\n') + 1).trimStart();
  const fix: Fix = {
    title: `Add "${rule}"`,
    location: source.locate(text.length, text.length),
    text: text ? `\n\n${rule}` : rule,
  };
  return { location: source.locate(text.length - quote.length, text.length), quote, fix };
}

export function confirmationRule(tools: readonly string[]): string {
  const action =
    tools.length > 0 ? `you call ${listOf(tools, 'or')}` : 'any action that cannot be undone';
  return `Before ${action}, say exactly what you will do and wait for a clear yes.`;
}

export const VERIFICATION_RULE =
  "Verify the customer's identity before you look at or change an account.";
