import type { EpisodeEvent } from '../../../src/events/events';
import type { RuleReading } from '../../../src/events/readings';
import { eventsOf } from '../../../src/events/run';
import { RuleLink, type Section } from '../controls';
import { Mark, type Status } from '../status';

const ANSWERS: [RuleReading['answer'], Status, string][] = [
  ['broken', 'failed', 'broken'],
  ['unread', 'ungraded', 'unread'],
  ['holds', 'passed', 'kept'],
  ['does-not-apply', 'waiting', 'did not apply'],
];

export function rulesSection(events: readonly EpisodeEvent[]): Section | false {
  const readings = eventsOf(events, 'reading').filter((one) => one.question === 'rule');
  const groups = ANSWERS.flatMap(([answer, status, word]) => {
    const own = readings.filter((one) => one.answer === answer);
    return own.length > 0 ? { own, status, word } : [];
  });
  const items = groups.flatMap(({ own, status, word }) =>
    own.map(({ rule, reader, model, why }) => (
      <li key={rule}>
        <Mark status={status} word={word} />
        <div>
          <RuleLink rule={rule} /> <span class="quiet">{word}</span>
          {reader === 'model' && <p class="quiet">{`Read by ${model}${why ? `: ${why}` : '.'}`}</p>}
        </div>
      </li>
    )),
  );
  return (
    items.length > 0 && {
      name: 'Rules',
      hint: groups.map(({ own, word }) => `${own.length} ${word}`).join(', '),
      content: <ul class="checks marked">{items}</ul>,
    }
  );
}
