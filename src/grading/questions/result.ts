import { child } from '../../base/data/json';
import type { ResultReading } from '../../events/readings';
import type { Call } from '../../world/domain';
import type { Question } from '../reader';
import { choiceIn, holdsQuote, messagesFor, reasonIn, shortened, unsure } from './record';

const TASK = `You read what a tool returned to an agent, and answer one question: did the call fail?

It failed if the tool did not do what it was called for: it met an error, refused, was not run, or did not find the person that it was to identify. It succeeded if it did, whatever the result goes on to mention, such as an error in the data that it fetched.

The answers: failed, succeeded, or unsure if the result does not tell. "quote" is a few words in a row, copied exactly from the result.`;

const FORM = '{"reason": "one short sentence, in English", "answer": "...", "quote": "..."}';

type ResultAnswer = Pick<ResultReading, 'answer' | 'why' | 'quote'>;

export function resultQuestion(
  { tool, args }: Pick<Call, 'tool' | 'args'>,
  output: string,
): Question<ResultAnswer> {
  return {
    messages: messagesFor(
      { task: TASK, form: FORM },
      { 'The call': [{ tool, args }], 'Its result': [shortened(output)] },
    ),
    read(written) {
      const answer = choiceIn(written, 'answer', ['failed', 'succeeded', 'unsure']);
      const [why, quote] = [reasonIn(written), child(written, 'quote')];
      if (answer === 'unsure') return unsure(why);
      return answer && holdsQuote(output, quote) ? { answer, why, quote } : undefined;
    },
  };
}
