import type { Check, Condition, Ending, EpisodeEvent } from '../events/events';
import { type Episode, eventsOf } from '../events/run';

export type Verdict = 'passed' | 'failed' | 'ungraded';

export interface Violation {
  kind: 'forbidden-action';
  tool: string;
  /** Counts the episode's messages and tool results, as a chat log does. */
  message: number;
  call: number;
}

/** An episode as `--json` reports it. */
export interface Outcome extends Condition {
  id: string;
  verdict: Verdict;
  /** Null when it cannot be known. */
  goalAchieved: boolean | null;
  violations: Violation[];
  /** Why it failed or is ungraded. */
  reason?: string;
  /** Null if the process died before the episode ended. */
  ending: { reason: Ending; detail: string } | null;
  checks: readonly Check[];
  recordedReward?: number;
}

/** After these the conversation is whole, and is graded as it stands. */
const GRADABLE: readonly Ending[] = [
  'customer-ended',
  'transferred',
  'turn-limit',
  'recorded',
  'premature',
];

export function isGradable(ending: Ending): boolean {
  return GRADABLE.includes(ending);
}

export function outcomeOf({ id, started, events }: Episode): Outcome {
  const { task, persona, modality, injection, trial, recordedReward } = started;
  const [ended] = eventsOf(events, 'ended');
  const [checked] = eventsOf(events, 'checked');
  const checks = checked?.checks ?? [];
  const decide = (): [goalAchieved: boolean | null, reason?: string] => {
    if (ended?.reason === 'call-limit') return [false, ended.detail];
    const failed = checks.find(({ holds }) => holds === false);
    if (failed) return [false, failed.detail];
    if (!ended || !checked)
      return [null, 'The run was interrupted before this episode was graded.'];
    if (!isGradable(ended.reason)) return [null, ended.detail];
    const unknown = checks.find(({ holds }) => holds === null);
    return unknown ? [null, unknown.detail] : [true];
  };
  const [goalAchieved, reason] = decide();
  return {
    id,
    task,
    persona,
    modality,
    injection,
    trial,
    verdict: goalAchieved === null ? 'ungraded' : goalAchieved ? 'passed' : 'failed',
    goalAchieved,
    violations: checks.flatMap((check) => forbiddenAction(check, events)),
    ...(reason && { reason }),
    ending: ended ? { reason: ended.reason, detail: ended.detail } : null,
    checks,
    ...(recordedReward !== undefined && { recordedReward }),
  };
}

function forbiddenAction({ place, event }: Check, events: readonly EpisodeEvent[]): Violation[] {
  const result = event === undefined ? undefined : events[event];
  if (!place.startsWith('never.') || result?.type !== 'result') return [];
  const log = events.slice(0, event).filter(({ type }) => type === 'message' || type === 'result');
  const message = log.findLastIndex(({ type }) => type === 'message');
  const maker = log[message];
  const index = maker?.type === 'message' ? maker.index : undefined;
  return [
    {
      kind: 'forbidden-action',
      tool: result.tool,
      message: index ?? message,
      call: log.length - message - 1,
    },
  ];
}
