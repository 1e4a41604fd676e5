import { count } from '../../../src/base/text/wording';
import type { EpisodeEvent } from '../../../src/events/events';
import {
  dissenters,
  isSole,
  judgeProblemsIn,
  type SecondOpinion,
  secondOpinionsOf,
  showQuestion,
} from '../../../src/metrics/opinions';
import type { Outcome } from '../../../src/metrics/verdict';
import { type Section, TurnLink } from '../controls';

function word(holds: boolean | null | undefined): string {
  if (holds === undefined) return '–';
  if (holds === null) return 'unclear';
  return holds ? 'yes' : 'no';
}

/** Each judge's answers beside the computed ones. */
export function opinionsSection(
  events: readonly EpisodeEvent[],
  outcome: Outcome,
): Section | false {
  const opinions = secondOpinionsOf(events, outcome);
  if (opinions.length === 0) return false;
  const judges = [...new Set(opinions.flatMap(({ judged }) => judged.map(({ judge }) => judge)))];
  const disagreements = opinions.flatMap((opinion) =>
    dissenters(opinion).map((ruling) => ({ opinion, ...ruling })),
  );
  const sole = opinions.filter(isSole).flatMap(({ judged }) => judged);
  const problems = judgeProblemsIn(events);
  const content = (
    <>
      <table>
        <thead>
          <tr>
            <th>Question</th>
            <th>Computed</th>
            {judges.map((judge) => (
              <th key={judge}>{judge}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {opinions.map((opinion) => (
            <Answers
              key={`${opinion.question} ${opinion.event}`}
              opinion={opinion}
              judges={judges}
            />
          ))}
        </tbody>
      </table>
      {sole.map(({ judge, holds, reason }) => (
        <p key={judge}>
          <strong>{judge}</strong>{' '}
          <span class="quiet">
            finds the goal {holds ? '' : 'not '}achieved, which nothing else could check:
          </span>{' '}
          {reason}
        </p>
      ))}
      <ul aria-label="Disagreements">
        {disagreements.map(({ opinion, judge, reason }) => (
          <li key={`${opinion.question} ${opinion.event} ${judge}`}>
            <strong>{judge}</strong> <span class="quiet">on “{showQuestion(opinion)}”:</span>{' '}
            {reason}
          </li>
        ))}
        {problems.map((problem) => (
          <li key={problem} class="ungraded">
            {problem}
          </li>
        ))}
      </ul>
    </>
  );
  const hint = [
    'model-labelled',
    disagreements.length > 0 && count(disagreements.length, 'disagreement'),
    problems.length > 0 && count(problems.length, 'problem'),
  ];
  return { name: 'Second opinion', hint: hint.filter(Boolean).join(', '), content };
}

function Answers({ opinion, judges }: { opinion: SecondOpinion; judges: readonly string[] }) {
  const { event, computed, judged } = opinion;
  return (
    <tr>
      <td>
        {event === undefined ? (
          showQuestion(opinion)
        ) : (
          <TurnLink event={event}>{showQuestion(opinion)}</TurnLink>
        )}
      </td>
      <td>{word(computed)}</td>
      {judges.map((name) => {
        const ruling = judged.find(({ judge }) => judge === name);
        return (
          <td
            key={name}
            title={ruling?.reason}
            class={ruling && dissenters(opinion).includes(ruling) ? 'ungraded' : ''}
          >
            {word(ruling?.holds)}
          </td>
        );
      })}
    </tr>
  );
}
