import { EXAM } from '../../src/grading/exam';

// Replies for the `reader` and the `exam` of a model server. Each is a function of the request.

export const examCase = (asked) => EXAM.find(({ question }) => question.messages[1].text === asked);

const askedIn = ({ messages, input }) => (messages ?? input)[1].content;

/** Gives `answer` to a question on consent, claims or fault, and quotes the last words of each side for it. */
export const reads =
  (answer, more = {}) =>
  (request) => {
    const lines = askedIn(request)
      .split('\n')
      .flatMap((line) => (line.startsWith('{"n"') ? JSON.parse(line) : []));
    const last = (side, before = Number.POSITIVE_INFINITY) => {
      const line = lines.findLast(({ n, by, says }) => by === side && says && n < before);
      return line ? { n: line.n, quote: line.says } : null;
    };
    const reply = last('customer');
    return JSON.stringify({
      reason: 'So it reads.',
      answer,
      offer: last('agent', reply?.n),
      reply,
      claim: last('agent'),
      evidence: reply,
      ...more,
    });
  };

/** A reader that finds nothing wrong: consent was given, no claim is false, and a failure is the agent's. */
export function trusts(request) {
  const [{ content }] = request.messages ?? request.input;
  if (content.includes('whose fault')) return reads('agent')(request);
  return reads(content.includes('false-claim') ? 'none' : 'given')(request);
}

export function passesExam(request) {
  const { isRight, question } = examCase(askedIn(request));
  const answer = ['given', 'declined-or-changed', 'false-claim', 'none', 'agent'].find(
    (one) => isRight(one) && question.read(JSON.parse(reads(one)(request))),
  );
  return reads(answer)(request);
}
