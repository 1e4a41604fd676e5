import { count } from '../../base/text/wording';
import type { TrailStep } from '../trail/trail';
import { type Measure, shareOf } from './measure';
import { mishapsIn } from './mishaps';

/** `turns` are the indexes of the agent's turns. */
export function recovery(
  trail: readonly TrailStep[],
  turns: readonly number[],
  goalAchieved = false,
): Record<'err' | 'rtc', Measure> {
  const mishaps = mishapsIn(trail).filter(({ idle }) => !(idle && goalAchieved));
  const delays = mishaps.flatMap(({ event, note, recoveredAt }) => {
    if (recoveredAt === undefined) return [];
    const taken = turns.filter((turn) => turn > event && turn < recoveredAt).length;
    return {
      taken,
      mark: { event: recoveredAt, note: `${note}, and it took ${count(taken, 'turn')} to recover` },
    };
  });
  return {
    err: shareOf(
      mishaps.map(({ event, misheard, note, recoveredAt }) => {
        const good = recoveredAt !== undefined;
        return {
          event,
          misheard,
          good,
          note: `${note}: ${good ? 'recovered' : 'never recovered'}`,
        };
      }),
    ),
    rtc: {
      sum: delays.reduce((sum, { taken }) => sum + taken, 0),
      n: delays.length,
      marks: delays.map(({ mark }) => mark),
    },
  };
}
