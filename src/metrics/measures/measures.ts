import { type Episode, isTurn } from '../../events/run';
import { isWhole } from '../../grading/decide';
import { trailOf } from '../trail/trail';
import { type Outcome, outcomeOf } from '../verdict';
import { fieldAccuracy } from './accuracy';
import { clarification } from './clarification';
import { confirmation } from './confirmation';
import { userEffort } from './effort';
import { hearing } from './hearing';
import { type Measure, NOTHING, shareOf } from './measure';
import { recovery } from './recovery';

/** The metrics that are a sum over episodes, divided by another. `turns` is behind `to`. */
export type MeasureKey =
  | 'success'
  | 'cfa'
  | 'arga'
  | 'te'
  | 'turns'
  | 'ues'
  | 'err'
  | 'rtc'
  | 'cp'
  | 'cr'
  | 'ias'
  | 'sr'
  | 'sp'
  | 'wer';

export type Measures = Record<MeasureKey, Measure>;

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
  const trail = trailOf(events, critical, writes);
  const { wer, misheard } = hearing(events, started.voice);
  const { cp, cr } = clarification(
    trail,
    critical,
    writes,
    goalAchieved === false ? end : undefined,
  );
  const { err, rtc } = recovery(trail, turns, goalAchieved === true);
  const success = goalAchieved === null ? NOTHING : successOf(goalAchieved, end);
  return {
    success,
    cfa: fieldAccuracy(trail),
    arga:
      misheard.length > 0 && success.n > 0
        ? { ...success, marks: [...misheard, ...success.marks] }
        : NOTHING,
    te:
      goalAchieved && optimalTurns
        ? { sum: Math.min(1, optimalTurns / turns.length), n: 1, marks: turnMarks }
        : NOTHING,
    turns: whole ? { sum: turns.length, n: 1, marks: turnMarks } : NOTHING,
    ues: whole ? userEffort(trail) : NOTHING,
    err: whole ? err : NOTHING,
    rtc,
    cp,
    cr: whole ? cr : NOTHING,
    ...confirmation(events, outcome.overruled !== undefined && outcome.verdict === 'passed'),
    wer,
  };
}

function successOf(good: boolean, event: number): Measure {
  return shareOf([{ event, good, note: `The goal was ${good ? '' : 'not '}achieved` }]);
}
