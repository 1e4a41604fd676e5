import { findQuote, type Span } from '../../base/text/finding';
import { tokens } from '../../base/words/tokens';
import { BUILT_IN, findPlaceholders, withoutLiterals } from '../../prompt/placeholders';
import { type PromptFile, sourceOf, systemText } from '../../prompt/prompt';
import { withoutSecrets } from '../../prompt/secrets';
import { locate, parsePrompt, textOf } from '../../prompt/sentences';

/** A sentence of the prompt that may tell the agent something. Its quote holds no secret. */
export interface PromptRule {
  file: string;
  line: number;
  quote: string;
}

export type PlacedRule = Span & { rule: PromptRule };

const ONLY_A_ROLE =
  /^\W*(?:you are|you're) (?!.*\b(?:not|never|only|must|always|required|allowed)\b)/;

const NAME = /^[A-Za-z_][\w.-]{0,80}$/;
/** The last two are words of a template language. */
const NOT_VARIABLES = [...BUILT_IN, 'end', 'this'];

/**
 * The prompt without its secrets, and each rule with its place in that text. Which sentences can be
 * tested is left to the reader, since a prompt may be in any language.
 */
export function rulesOf(prompt: PromptFile): { text: string; rules: PlacedRule[] } {
  const [safe = prompt] = withoutSecrets([prompt]);
  // A private key gives way to one word, which moves the lines below it.
  const lost = prompt.text.split('\n').length - safe.text.split('\n').length;
  const rules = parsePrompt([safe])
    .sentences.filter(
      ({ block, plain }) =>
        block.kind !== 'heading' &&
        tokens(plain).length > 1 &&
        !/:\s*$/.test(plain) &&
        !ONLY_A_ROLE.test(plain),
    )
    .map((sentence) => {
      const { file, line } = locate(sentence);
      const quote = textOf(sentence).replace(/\s+/g, ' ');
      const moved = lost > 0 ? findQuote(file, prompt.text, quote, line + lost) : undefined;
      const { start, end } = sentence;
      return { rule: { file, line: moved?.line ?? line, quote }, start, end };
    });
  return { text: systemText(safe), rules };
}

export function citation({ file, line, quote }: PromptRule): string {
  return `${file}:${line} "${quote}"`;
}

/** Each name once, at the first place that leaves no doubt. A JSON example has no bare name in braces. */
export function placeholdersIn(prompt: PromptFile) {
  const { body, locate } = sourceOf(prompt);
  const { unfenced, prose } = withoutLiterals(body);
  const found = new Map<string, { name: string; line: number; doubtful: boolean }>();
  for (const { kind, name, start } of findPlaceholders(body)) {
    if (kind === 'tag' || !NAME.test(name)) continue;
    if (kind === 'double' && NOT_VARIABLES.includes(name)) continue;
    // What stands only in quotes or code may be a pattern for the model to fill in.
    const doubtful = kind === 'single' && (body[start] === '$' ? unfenced : prose)[start] === ' ';
    const earlier = found.get(name);
    if (earlier && (doubtful || !earlier.doubtful)) continue;
    found.set(name, { name, line: locate(start, start).line, doubtful });
  }
  return [...found.values()];
}
