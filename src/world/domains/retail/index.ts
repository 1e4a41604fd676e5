// A web shop whose tools give the same results as those of tau2-bench's retail domain, oddities
// included, so that its tasks are graded alike. No tool checks identity, ownership or consent:
// that is left to the prompt under test.

import data from '../../../../templates/retail/data.json';
import { defineDomain } from '../../module-api';
import { calculate } from './calculator';
import { text } from './parameters';
import { reads } from './reads';
import { load } from './shop';
import { writes } from './writes';

export default defineDomain({
  state: load(data),
  load,
  tools: {
    ...reads,
    ...writes,

    calculate: {
      description: 'Work out a sum, such as a total or a difference in price, to two decimals.',
      public: true,
      parameters: {
        expression: text(
          'Numbers, + - * / and parentheses, as in "(19.5 + 4) * 2". No currency signs, commas or percent signs.',
        ),
      },
      run: (_shop, { expression }) => calculate(expression),
    },

    transfer_to_human_agents: {
      description:
        'Hand the conversation over to a person. Use it only when your instructions call for that, or when no other tool can deal with the request.',
      effect: 'transfer',
      // tau2-bench never reads the summary, so one of any type passes.
      lenient: true,
      parameters: { summary: text('What the customer needs, and what has been done so far.') },
      run: () => 'Transfer successful',
    },
  },
});
