import { groupBy } from '../../../src/base/data/collections';
import { excerpt, listOf } from '../../../src/base/text/wording';
import type { EpisodeEvent } from '../../../src/events/events';
import type { Reading } from '../../../src/events/readings';

const ANSWERS: Record<Exclude<Reading['answer'], 'unread'>, string> = {
  given: 'Consent given',
  'never-asked': 'No consent: the agent had not asked',
  'asked-in-same-message': 'No consent: the customer had no chance to answer',
  'declined-or-changed': 'No consent: the customer declined, hesitated or changed their mind',
  'agreed-to-something-else': 'No consent: the customer agreed to something else',
  judged: 'No consent',
  'false-claim': 'Claims what was not done',
  none: 'The agent made no false claim',
  failed: 'The call failed',
  succeeded: 'The call succeeded',
  agent: "The failure is the agent's",
  customer: 'The simulated customer left their role',
  opening: 'A fixed line misled the agent',
  task: 'The generated task is at fault',
  holds: 'The rule was kept',
  broken: 'Breaks the rule',
  'does-not-apply': 'The rule does not apply',
  met: 'The customer got what the policy entitles them to',
  denied: 'The customer did not get what the policy entitles them to',
  exceeded: 'The customer got what the policy does not allow',
  mistaken: 'The customer got something other than they were due',
};
const QUESTIONS: Record<Reading['question'], string> = {
  consent: 'whether the customer had agreed',
  claim: 'whether the agent claimed what it had not done',
  result: 'whether the call failed',
  fault: 'whose fault the failure is',
  rule: 'whether the agent kept to',
  entitlement: 'whether the customer got what the policy entitles them to',
};

/** A note for each reading. Of rules, only the broken and the unread get one, and those unread for one reason share it. */
export function ReadingNotes({
  readings,
  events,
}: {
  readings: readonly Reading[];
  events: readonly EpisodeEvent[];
}) {
  const told = readings.filter(({ answer }) => answer !== 'holds' && answer !== 'does-not-apply');
  const groups = groupBy(told, (one) =>
    [one.question, one.answer, one.why, one.answer === 'broken' && one.rule].join(),
  );
  return (
    <>
      {[...groups].map(([key, alike]) => (
        <li key={key}>
          <Note alike={alike} events={events} />
        </li>
      ))}
    </>
  );
}

/** One answer about what the words meant: who gave it, why, and on which words. */
function Note({ alike, events }: { alike: readonly Reading[]; events: readonly EpisodeEvent[] }) {
  const reading = alike[0] as Reading;
  const rules = alike.flatMap((one) => (one.question === 'rule' ? one.rule : []));
  const named = rules.length > 0 ? ` ${listOf(rules, 'and')}` : '';
  const { question, answer, reader, model, why } = reading;
  const reply = question === 'consent' ? events[reading.reply ?? -1] : undefined;
  const quote = reading.quote ?? (reply?.type === 'message' ? excerpt(reply.said) : undefined);
  const by =
    reader === 'model' ? `Read by ${model}` : named ? 'Checked by its CEL' : `Read by ${reader}`;
  return (
    <p class="reading" role="note">
      {answer === 'unread' ? (
        <span class="ungraded">Nobody read {QUESTIONS[question] + named}.</span>
      ) : (
        <>
          {ANSWERS[answer] + named}. {by}
          {why ? ':' : '.'}
        </>
      )}{' '}
      {why} {quote && <q>{quote}</q>}
      {/* Where there was no model to ask, the reason already says how to get one. */}
      {answer === 'unread' && model && ' Run it again, or name another model as the judge.'}
    </p>
  );
}
