import type { Condition } from '../events/condition';
import type { Check, Ending, Started } from '../events/events';
import type { Grade } from '../events/readings';
import { type Episode, eventsOf } from '../events/run';
import { gradingOf } from '../grading/stored';

/** An episode as `--json` reports it. */
export interface Outcome extends Condition, Grade {
  id: string;
  voice?: Started['voice'];
  /** Null if the process died before the episode ended. */
  ending: { reason: Ending; detail: string } | null;
  checks: readonly Check[];
  recordedReward?: number;
}

export function outcomeOf({ id, started, events }: Episode): Outcome {
  const { task, persona, modality, injection, trial, voice, recordedReward } = started;
  const [ended] = eventsOf(events, 'ended');
  return {
    id,
    task,
    persona,
    modality,
    injection,
    trial,
    ...(voice && { voice }),
    ...gradingOf(events).grade,
    ending: ended ? { reason: ended.reason, detail: ended.detail } : null,
    checks: eventsOf(events, 'checked')[0]?.checks ?? [],
    ...(recordedReward !== undefined && { recordedReward }),
  };
}
