import { nearest } from '../../text/suggest';
import { inputsOf } from '../reading/source';
import type { Report, Rule } from '../rule';

const BUILT_IN = ['now', 'persona', 'context'];
const PLACEHOLDER = /\{\{[ \t]*([\w.-]{1,80})[ \t]*\}\}|\$?\{([A-Za-z_][\w.-]{0,80})\}/g;
// Single braces in code or in a quoted phrase are a pattern for the model to fill in.
const LITERAL =
  /```[\s\S]*?(?:```|$)|`[^`\n]{1,300}`|"[^"\n]{1,300}"|“[^”\n]{1,300}”|\/\{[\w.-]{1,80}\}/g;

export const unfilledVariable: Rule = {
  id: 'unfilled-variable',
  severity: 'warning',
  summary: 'A placeholder has no value, and reaches the model as it is written.',
  check({ sources }, { variables }) {
    if (!variables) return [];
    const inputs = sources.flatMap(inputsOf);
    const declared = [...variables, ...inputs];
    return sources.flatMap(({ body, locate }) => {
      if (!body.includes('{')) return [];
      const prose = body.replace(LITERAL, (literal) => ' '.repeat(literal.length));
      return [...body.matchAll(PLACEHOLDER)].flatMap(
        ({ 0: whole, 1: double, 2: single, index }): Report[] => {
          const name = double ?? single ?? '';
          if (declared.includes(name) || inputs.includes(name.split('.')[0] ?? '')) return [];
          if (double ? [...BUILT_IN, 'else'].includes(name) : prose[index] === ' ') return [];
          const at = locate(index, index + whole.length);
          const guess = nearest(name, [...declared, ...BUILT_IN]);
          const text = `{{${guess}}}`;
          const advice = guess
            ? `Did you mean ${text}?`
            : 'Give it one under "variables" in rehearse.yaml.';
          const fix = guess ? { title: `Change to ${text}`, location: at, text } : undefined;
          return [
            {
              at,
              message: `${whole} has no value, so the model gets it as it is written. ${advice}`,
              fix,
            },
          ];
        },
      );
    });
  },
};
