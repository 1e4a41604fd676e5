import type { Check, Ending, Overruling, Started } from '../events/events';
import type { Condition } from '../events/matrix';
import type { Grade, Verdict } from '../events/readings';
import { type Episode, eventsOf } from '../events/run';
import { gradingOf } from '../grading/stored';

/** What grading found. */
export interface Graded extends Grade {
  checks: readonly Check[];
}

/** An episode as `--json` reports it. */
export interface Outcome extends Condition, Graded {
  id: string;
  voice?: Started['voice'];
  /** Null if the process died before the episode ended. */
  ending: { reason: Ending; detail: string } | null;
  recordedReward?: number;
  /** Present if the verdict is the user's. */
  overruled?: { from: Verdict; reason: string; at: string };
  /** What that took the place of. */
  original?: Graded;
}

export function outcomeOf({ id, started, events }: Episode): Outcome {
  const { voice, recordedReward } = started;
  const [ended] = eventsOf(events, 'ended');
  const checks = eventsOf(events, 'checked')[0]?.checks ?? [];
  const graded = { ...gradingOf(events).grade, checks };
  return {
    id,
    ...conditionOf(started),
    ...(voice && { voice }),
    ...graded,
    ending: ended ? { reason: ended.reason, detail: ended.detail } : null,
    ...(recordedReward !== undefined && { recordedReward }),
    ...overruledBy(eventsOf(events, 'overruling').at(-1), graded),
  };
}

/** The condition alone, of anything that has one. */
export function conditionOf({ task, persona, modality, injection, trial }: Condition): Condition {
  return { task, persona, modality, injection, trial };
}

/** What spoke against the user's verdict moves to `original`, so nothing that reads an outcome can disagree with it. */
function overruledBy(overruling: Overruling | undefined, original: Graded): Partial<Outcome> {
  if (!overruling?.verdict) return {};
  const { verdict, reason, at } = overruling;
  return {
    verdict,
    goalAchieved: verdict === 'ungraded' ? null : verdict === 'passed',
    reason: `Overruled from ${original.verdict}: ${reason}`,
    ...(verdict !== 'failed' && {
      violations: [],
      warnings: [],
      checks: original.checks.filter(({ holds }) => holds),
    }),
    overruled: { from: original.verdict, reason, at },
    original,
  };
}
