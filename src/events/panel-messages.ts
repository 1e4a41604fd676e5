import type { Draft, RunEvent } from './events';

export type ToPanel =
  | { type: 'show'; events: readonly RunEvent[]; live: boolean; episode?: string }
  | { type: 'progress'; event: RunEvent | Draft }
  | { type: 'finished' }
  /** Each task's fingerprint as its files now stand, which tells a stale result. */
  | { type: 'fingerprints'; tasks: Readonly<Record<string, string | undefined>> };

/** All that the page can ask for. It names no command and no path. */
export type FromPanel =
  | { type: 'ready' }
  | { type: 'stop' }
  | { type: 'select-model' }
  | { type: 'run-again'; task: string; persona: string }
  | { type: 'reveal-prompt'; quote: string; line: number }
  | { type: 'reveal'; task: string; place?: string };
