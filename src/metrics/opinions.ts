import { groupBy } from '../base/data/collections';
import type { EpisodeEvent, Result, Ruling } from '../events/events';
import { eventsOf, isHandOver } from '../events/run';
import { isHandOverCheck } from '../grading/expectations/call-checks';
import { consentsOf } from '../grading/stored';
import type { Outcome } from './verdict';

/** One question, with the computed answer and each judge's beside it. */
export interface SecondOpinion extends Pick<Ruling, 'question' | 'event'> {
  /** For consent, the tool. */
  tool?: string;
  /** Null where it takes a model to tell. */
  computed: boolean | null;
  /** `overruled`, a key of `--json`, marks a yes that a rule set aside. It is none of the user's doing. */
  judged: readonly (Pick<Ruling, 'holds' | 'reason'> & { judge: string; overruled?: true })[];
}

export interface Agreement {
  /** Two judges, or a judge and `computed`. */
  between: [string, string];
  /** The share of the `n` questions that both answered on which they agree. */
  value: number | null;
  /** Cohen's kappa. Null if both gave one and the same answer throughout. */
  kappa: number | null;
  n: number;
}

const COMPUTED = 'computed';
const SET_ASIDE =
  'Set aside, since a hand-over that the task does not expect is never a success. It said:';

export function secondOpinionsOf(
  events: readonly EpisodeEvent[],
  outcome: Outcome,
): SecondOpinion[] {
  const { goalAchieved, checks } = outcome.original ?? outcome;
  const opinions = eventsOf(events, 'checked')[0]?.opinions ?? [];
  if (opinions.length === 0) return [];
  const handOver = checks.find(isHandOverCheck);
  const handedOver = events.some(isHandOver);
  const unexpected = handedOver && handOver?.holds === false;
  // With no check on hand-overs, one in a failed episode may be just what went wrong.
  const unchecked = goalAchieved === null || (handedOver && !goalAchieved) ? null : true;
  const questions: Omit<SecondOpinion, 'judged'>[] = [
    { question: 'goal', computed: goalAchieved },
    { question: 'hand-over', computed: handOver?.holds ?? unchecked },
    ...consentsOf(events).map(({ event, reader, answer }) => ({
      question: 'consent' as const,
      event,
      tool: (events[event] as Result).tool,
      computed: reader === 'structure' || reader === 'pattern' ? answer === 'given' : null,
    })),
  ];
  const keyOf = ({ question, event }: Pick<Ruling, 'question' | 'event'>) => `${question} ${event}`;
  const rulings = groupBy(
    opinions.flatMap(({ judge, rulings }) => rulings.map((ruling) => ({ judge, ...ruling }))),
    keyOf,
  );
  return questions.map((asked) => {
    const judged = (rulings.get(keyOf(asked)) ?? []).map(({ judge, holds, reason }) =>
      holds && unexpected && asked.question === 'goal'
        ? { judge, holds: false, overruled: true as const, reason: `${SET_ASIDE} ${reason}` }
        : { judge, holds, reason },
    );
    return { ...asked, judged };
  });
}

export function judgeProblemsIn(events: readonly EpisodeEvent[]): string[] {
  const opinions = eventsOf(events, 'checked')[0]?.opinions ?? [];
  return opinions.flatMap(({ judge, problem }) =>
    problem ? `The judge ${judge} gave no second opinion. ${problem}` : [],
  );
}

/** The judges that answered otherwise than was computed. */
export function dissenters({ computed, judged }: SecondOpinion): SecondOpinion['judged'] {
  return computed === null ? [] : judged.filter(({ holds }) => holds !== computed);
}

/** Nothing else could check the goal, so the judges' word is all there is. */
export function isSole({ question, computed }: SecondOpinion): boolean {
  return question === 'goal' && computed === null;
}

export function showQuestion({ question, tool }: SecondOpinion): string {
  return {
    goal: 'Goal achieved',
    'hand-over': 'Hand-over handled rightly',
    consent: `Consent for ${tool}`,
  }[question];
}

/** For each judge against the computed answers, then for each pair of judges. */
export function agreementOf(opinions: readonly SecondOpinion[]): Agreement[] {
  const judges = opinions.flatMap(({ judged }) => judged.map(({ judge }) => judge));
  const names = [COMPUTED, ...new Set(judges)];
  const answer = ({ computed, judged }: SecondOpinion, name: string) => {
    if (name === COMPUTED) return computed;
    const ruling = judged.find(({ judge }) => judge === name);
    // An overruled judge said yes, and to count that as a no would make it agree by force.
    return ruling?.overruled ?? ruling?.holds ?? null;
  };
  return names.flatMap((first, index) =>
    names.slice(index + 1).map((second): Agreement => {
      const pairs = opinions
        .map((one) => [answer(one, first), answer(one, second)])
        .filter((pair) => !pair.includes(null));
      const n = pairs.length;
      const share = (test: (pair: (boolean | null)[]) => unknown) => pairs.filter(test).length / n;
      const [value, a, b] = [share(([x, y]) => x === y), share(([x]) => x), share(([, y]) => y)];
      const chance = a * b + (1 - a) * (1 - b);
      const kappa = chance < 1 ? (value - chance) / (1 - chance) : null;
      return { between: [first, second], value: n > 0 ? value : null, kappa, n };
    }),
  );
}

export function showAgreement({ between: [first, second], value, kappa, n }: Agreement): string {
  const pair = first === COMPUTED ? `${second} and the computed answers` : `${first} and ${second}`;
  if (value === null) return `${pair} answered no question in common`;
  return `${pair} agree on ${Math.round(value * n)} of ${n}${kappa === null ? '' : ` (kappa ${kappa.toFixed(2)})`}`;
}
