import { sourceOf } from '../lint/reading/source';
import type { PromptFile } from '../suite/prompt';
import { sampleVariable } from './samples/by-name';

export interface Placeholder {
  name: string;
  line: number;
  sample: string;
  /** It stands only in quotes or code, so it may be a pattern for the model to fill in. */
  doubtful: boolean;
}

const PLACEHOLDER = /\{\{[ \t]*([A-Za-z_][\w.-]{0,80})[ \t]*\}\}|(\$?)\{([A-Za-z_][\w.-]{0,80})\}/g;
/** Rehearse fills the first three itself, and the others are words of a template language. */
const NOT_VARIABLES = ['now', 'persona', 'context', 'else', 'end', 'this'];
const FENCED = /```[\s\S]*?(?:```|$)/g;
const QUOTED = /`[^`\n]{1,300}`|"[^"\n]{1,300}"|“[^”\n]{1,300}”|\/\{[\w.-]{1,80}\}/g;

/** Each name once, at the first place that leaves no doubt. A JSON example has no bare name in braces. */
export function placeholdersIn(prompt: PromptFile, today: Date): Placeholder[] {
  const { body, locate } = sourceOf(prompt);
  const blank = (literal: string) => ' '.repeat(literal.length);
  const unfenced = body.replace(FENCED, blank);
  const prose = unfenced.replace(QUOTED, blank);
  const found = new Map<string, Placeholder>();
  for (const { 1: double, 2: dollar, 3: single, index } of body.matchAll(PLACEHOLDER)) {
    const name = double ?? single ?? '';
    if (double && NOT_VARIABLES.includes(name)) continue;
    const doubtful = !double && (dollar ? unfenced : prose)[index] === ' ';
    const earlier = found.get(name);
    if (earlier && (doubtful || !earlier.doubtful)) continue;
    const { line } = locate(index, index);
    found.set(name, { name, line, sample: sampleVariable(name, today), doubtful });
  }
  return [...found.values()];
}
