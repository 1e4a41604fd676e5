// What the readers of code and of data have in common.
import type { Location, Locator, Span } from '../../base/text/finding';
import { inWords } from '../../base/text/wording';
import { type Embedded, holesOf, type Part, textOf } from './pieces';

export interface Problem {
  problem: string;
  at?: Location;
}

export interface Reader {
  /** Nothing if the file has no such name. */
  read(name: string): Embedded | Problem | undefined;
  /**
   * What may be prompts, best names first. A key or a role marks those that are `isPassed`.
   * One with `prose` is surely a prompt, and has words there.
   */
  candidates(): { name: string; isPassed: boolean; prose?: Span }[];
  /** Every name, for a hint. */
  names(): string[];
}

/** `agents[0].prompt` is `agents.0.prompt`. */
export const dotted = (name: string) => name.replace(/\[(\d+)\]/g, '.$1');

/** The arguments and keys that frameworks take a system prompt by. */
export const isPromptKey = (key: string) =>
  /^(?:system(?: (?:prompt|message|instructions?|template))?|(?:global |developer )?instructions?|prompt|preamble|backstory)$/.test(
    inWords(key),
  );

export const isPromptName = (name: string) =>
  /prompt|instruction|system|policy/i.test(name) && !/\b(?:user|human)\b/.test(inWords(name));

interface Found extends Pick<Part, 'name' | 'pieces' | 'literals' | 'steps' | 'formatted'> {
  /** Its declaration, then the names that lead to it. A comment above any of them counts. */
  keys: { from: number; to: number }[];
  /** What starts a comment, if one can stand above the declaration. */
  comment?: string;
}

export function embedder(
  file: string,
  source: string,
  locate: Locator,
): (found: Found) => Embedded {
  const lineAt = (offset: number) => {
    const start = offset - locate(offset, offset).column + 1;
    const above = source.slice(source.lastIndexOf('\n', start - 2) + 1, Math.max(0, start - 1));
    const rules = /^\s*(?:#|\/\/)[ \t]*rehearse-ignore((?:[ \t,]+[\w-]+)+)/.exec(above);
    return { start, above, rules };
  };
  return ({ keys, comment, ...part }) => {
    const { from = 0, to = 0 } = keys[0] ?? {};
    const { start, above, rules } = lineAt(from);
    const indent = /^[ \t]*/.exec(source.slice(start, from))?.[0];
    const at = rules ? start - 1 - above.length + rules[0].length : start;
    const around = rules
      ? { before: ' ', after: '' }
      : { before: `${indent}${comment} rehearse-ignore `, after: '\n' };
    const ignoreAt = comment && !above.endsWith('\\') && { location: locate(at, at), ...around };
    const spans = [
      ...part.pieces,
      ...[...part.pieces.map(({ via }) => via), part.literals[0]?.whole].flatMap((span) =>
        span ? [{ from: span.start, to: span.end }] : [],
      ),
    ];
    const lines = new Map<number, number>();
    for (const span of spans) {
      const { line, column } = locate(span.from, span.from);
      lines.set(span.from - column + 1, line);
      let next = line;
      for (const { index } of source.slice(span.from, span.to).matchAll(/\n/g))
        lines.set(span.from + index + 1, ++next);
    }
    const ignored = keys.flatMap((key) => lineAt(key.from).rules?.[1]?.match(/[\w-]+/g) ?? []);
    return {
      file,
      text: textOf(part.pieces),
      part: {
        ...part,
        declared: locate(from, to),
        holes: holesOf(part.pieces),
        ignored: [...new Set(ignored)],
        ...(ignoreAt && { ignoreAt }),
        lines: [...lines].sort(([a], [b]) => a - b),
      },
    };
  };
}
