import { asText, type Json, type JsonObject } from '../../base/data/json';
import { BUILT_IN, findPlaceholders, withoutLiterals } from '../../prompt/placeholders';
import { isRendered, type PromptFile, sourceOf, systemText } from '../../prompt/prompt';
import type { RuleSentence } from '../../prompt/rule-sentences';
import { MASK, secretsIn } from '../../prompt/secrets';
import { includedBy, render } from '../../prompt/template';

export type PromptRule = Pick<RuleSentence, 'file' | 'line' | 'quote'>;

const NAME = /^[A-Za-z_][\w.-]{0,80}$/;
/** The last two are words of a template language. */
const NOT_VARIABLES = [...BUILT_IN, 'end', 'this'];

/** The prompt as a drafter sees it: without its secrets, and with `sentences` numbered from 1. */
export function numbered(files: readonly PromptFile[], sentences: readonly RuleSentence[]): string {
  const shown = files.map((prompt) => {
    const secrets = secretsIn(prompt.text).map((secret) => ({ ...secret, text: MASK }));
    const numbers = sentences.flatMap(({ file, start: own }, index) => {
      const start = secrets.find((one) => one.start <= own && own < one.end)?.end ?? own;
      return file === prompt.file ? { start, end: start, text: markOf(index + 1) } : [];
    });
    return [...numbers, ...secrets]
      .sort((a, b) => a.start - b.start)
      .reduceRight(
        (whole, { start, end, text }) => whole.slice(0, start) + text + whole.slice(end),
        systemText(prompt),
      );
  });
  return shown.join('\n').trim();
}

export function markOf(sentence: number): string {
  return `[§${sentence}] `;
}

/** A drafter names a sentence by its number, with or without the mark. */
export function sentenceNamed(named: Json | undefined, sentences: readonly RuleSentence[]) {
  return sentences[Number(/^\W*(\d+)\W*$/.exec(asText(named ?? ''))?.[1]) - 1];
}

export function citation({ file, line, quote }: PromptRule): string {
  return `${file}:${line} "${quote}"`;
}

/** Each name once, at the first place that leaves no doubt. A JSON example has no bare name in braces. */
export function placeholdersIn(prompt: PromptFile) {
  const { body, locate } = sourceOf(prompt);
  const certain = (name: string, line: number) => ({ name, line, doubtful: false });
  if (isRendered(prompt)) return [...namesInTemplate(prompt)].map((one) => certain(...one));
  if (prompt.part?.formatted)
    return prompt.part.holes.map((name) => {
      const start = body.indexOf(`{{${name}}}`);
      return certain(name, locate(start, start).line);
    });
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

/** What it prints and has no value for, each with its line. Jinja stops at `user.name` until there is a `user`. */
function namesInTemplate({ file, text }: PromptFile, maps: JsonObject = {}): Map<string, number> {
  const included = Object.fromEntries(includedBy(text).map((name) => [name, '']));
  const made = render(file, text, maps, included);
  if ('unfilled' in made) {
    const own = made.unfilled.filter(({ name }) => !BUILT_IN.includes(name));
    return new Map(own.map(({ name, at }) => [name, at.line]));
  }
  const line = text.split('\n')[made.at.line - 1]?.slice(made.at.column - 1) ?? '';
  const root = /([A-Za-z_]\w*)\.[A-Za-z_]/.exec(line)?.[1];
  return root && !Object.hasOwn(maps, root)
    ? namesInTemplate({ file, text }, { ...maps, [root]: {} })
    : new Map();
}
