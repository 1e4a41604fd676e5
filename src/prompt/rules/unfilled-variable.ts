import { fixOf } from '../edit';
import { findPlaceholders, type Unfilled, unfilledIn } from '../placeholders';
import { isRendered, type PromptSource } from '../prompt';
import type { Rule } from '../rule';

/** A placeholder has no value, and reaches the model as it is written. */
export const unfilledVariable: Rule = {
  id: 'unfilled-variable',
  severity: 'warning',
  check({ sources }, { variables }) {
    if (!variables) return [];
    return sources.flatMap((source) =>
      unfilledOf(source, variables).map(({ message, meant, ...span }) => ({
        at: source.locate(span.start, span.end),
        message,
        fix: meant ? fixOf(`Change to ${meant}`, source, span, meant) : undefined,
      })),
    );
  },
};

/** Code and templates fill themselves, and tell what they lack when they do. */
function unfilledOf(source: PromptSource, variables: readonly string[]): Unfilled[] {
  if (source.part?.formatted) return [];
  if (!isRendered(source))
    return unfilledIn(source.body, variables).map((one) => {
      const { kind, name, start, end, message, meant = '' } = one;
      const guess = meant.slice(2, -2);
      if (!source.part || kind !== 'single' || !variables.includes(guess)) return one;
      // The program that fills this string knows only its own spelling.
      const alike = source.body.slice(start, end).replace(name, () => guess);
      return { ...one, meant: alike, message: message.replace(meant, () => alike) };
    });
  return findPlaceholders(source.body)
    .filter(({ kind, name }) => kind === 'single' && variables.includes(name))
    .filter(({ start }) => source.body[start - 1] !== '{')
    .map((one) => ({
      ...one,
      message: `A template fills only double braces, so ${source.body.slice(one.start, one.end)} stays as it is written.`,
      meant: `{{${one.name}}}`,
    }));
}
