import { unfilledIn } from '../placeholders';
import type { Rule } from '../rule';

export const unfilledVariable: Rule = {
  id: 'unfilled-variable',
  severity: 'warning',
  summary: 'A placeholder has no value, and reaches the model as it is written.',
  check({ sources }, { variables }) {
    if (!variables) return [];
    return sources.flatMap(({ body, locate }) =>
      unfilledIn(body, variables).map(({ start, end, message, meant }) => {
        const at = locate(start, end);
        const fix = meant ? { title: `Change to ${meant}`, location: at, text: meant } : undefined;
        return { at, message, fix };
      }),
    );
  },
};
