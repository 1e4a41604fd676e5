import { BUILT_IN, findPlaceholders, withoutLiterals } from '../../prompt/placeholders';
import type { PromptFile } from '../../prompt/prompt';
import { sourceOf } from '../../prompt/reading/source';
import { sampleVariable } from './sample-by-name';

export interface Placeholder {
  name: string;
  line: number;
  sample: string;
  /** It stands only in quotes or code, so it may be a pattern for the model to fill in. */
  doubtful: boolean;
}

const NAME = /^[A-Za-z_][\w.-]{0,80}$/;
/** The last two are words of a template language. */
const NOT_VARIABLES = [...BUILT_IN, 'end', 'this'];

/** Each name once, at the first place that leaves no doubt. A JSON example has no bare name in braces. */
export function placeholdersIn(prompt: PromptFile, today: Date): Placeholder[] {
  const { body, locate } = sourceOf(prompt);
  const { unfenced, prose } = withoutLiterals(body);
  const found = new Map<string, Placeholder>();
  for (const { kind, name, start } of findPlaceholders(body)) {
    if (kind === 'tag' || !NAME.test(name)) continue;
    if (kind === 'double' && NOT_VARIABLES.includes(name)) continue;
    const doubtful = kind === 'single' && (body[start] === '$' ? unfenced : prose)[start] === ' ';
    const earlier = found.get(name);
    if (earlier && (doubtful || !earlier.doubtful)) continue;
    const { line } = locate(start, start);
    found.set(name, { name, line, sample: sampleVariable(name, today), doubtful });
  }
  return [...found.values()];
}
