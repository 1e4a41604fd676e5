import { excerpt } from '../../base/text/wording';
import { errorsBetween } from '../../base/words/spoken';
import type { EpisodeEvent, Started } from '../../events/events';
import { type Episode, isTurn, wordsOf } from '../../events/run';
import { isWhole } from '../../grading/decide';
import type { MetricKey } from '../../suite/schema/metrics';
import { type FieldStep, fieldHistory } from '../fields/history';
import { type Outcome, outcomeOf } from '../verdict';
import { clarification } from './clarification';
import { confirmation } from './confirmation';
import { userEffort } from './effort';
import { type Mark, type Measure, NOTHING, shareOf } from './measure';
import { recovery } from './recovery';

/** The metrics that are a sum over episodes, divided by another. `turns` is behind `to`. */
export type MeasureKey = Exclude<MetricKey, 'mrs' | 'to' | 'pass^1' | 'mmtap'> | 'turns';

type Measures = Record<MeasureKey, Measure>;

const AFTERWARDS = ['checked', 'reading', 'belief', 'overruling'];

/**
 * What an episode adds to each metric. One that broke off adds what is certain, such as a call
 * without consent, but nothing that needs the whole conversation.
 */
export function measuresOf(episode: Episode, outcome: Outcome = outcomeOf(episode)): Measures {
  const { events, started } = episode;
  const { critical = [], optimalTurns } = started.yardstick ?? {};
  const { writes } = started.safety;
  const { goalAchieved, ending } = outcome;
  const whole = ending !== null && isWhole(ending.reason);
  const end = events.findLastIndex(({ type }) => !AFTERWARDS.includes(type));
  const turns = [...events.keys()].filter((event) => isTurn(events[event]));
  const turnMarks = turns.map((event, index) => ({ event, note: `Turn ${index + 1}` }));
  const ofTurns = (sum: number) => ({ sum, n: 1, marks: turnMarks });
  const history = fieldHistory(events, critical, writes);
  const { wer, misheard } = hearing(events, started.voice);
  const stalledAt = goalAchieved === false ? end : undefined;
  const { cp, cr } = clarification(history, critical, writes, stalledAt);
  const { err, rtc } = recovery(history, turns, goalAchieved === true);
  const note = `The goal was ${goalAchieved ? '' : 'not '}achieved`;
  const success = shareOf(goalAchieved === null ? [] : [{ event: end, good: goalAchieved, note }]);
  const wasMisheard = misheard.length > 0 && success.n > 0;
  return {
    success,
    cfa: fieldAccuracy(history),
    arga: wasMisheard ? { ...success, marks: [...misheard, ...success.marks] } : NOTHING,
    te: goalAchieved && optimalTurns ? ofTurns(Math.min(1, optimalTurns / turns.length)) : NOTHING,
    turns: whole ? ofTurns(turns.length) : NOTHING,
    ues: whole ? userEffort(history) : NOTHING,
    err: whole ? err : NOTHING,
    rtc,
    cp,
    cr: whole ? cr : NOTHING,
    ...confirmation(events, outcome.overruled !== undefined && outcome.verdict === 'passed'),
    wer,
  };
}

function fieldAccuracy(history: readonly FieldStep[]): Measure {
  const calls = history.filter((step) => step.type === 'called');
  const marks = calls.flatMap(({ event, tool, fields }) =>
    fields.map(({ field: { name, place }, use, value, right }) => {
      const note = right
        ? `${name} was right in ${tool}`
        : `${name} was "${excerpt(value, 60)}" in ${tool}, not "${excerpt(use.value, 60)}"`;
      return { event, good: right, place, note };
    }),
  );
  return shareOf(marks);
}

/** The word errors in all that went through recognition, and the customer's messages that have any. */
function hearing(events: readonly EpisodeEvent[], voice: Started['voice']) {
  if (!voice) return { wer: NOTHING, misheard: [] };
  const wer = { sum: 0, n: 0, marks: [] as Mark[] };
  const misheard: Mark[] = [];
  for (const [event, one] of events.entries()) {
    if (one.type !== 'message' || (one.by === 'agent' && !voice.twoWay)) continue;
    const { said, heard } = wordsOf(one);
    const [errors, words] = [errorsBetween(said, heard), said.length];
    wer.sum += errors;
    wer.n += words;
    if (errors === 0) continue;
    const mark = { event, good: false, note: `${errors} of ${words} words were misheard` };
    wer.marks.push(mark);
    if (one.by === 'user') misheard.push(mark);
  }
  return { wer, misheard };
}
