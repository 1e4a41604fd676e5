import type { Check } from '../events/events';
import type { LoggedMessage } from '../runner/recorded-calls';
import type { ToolInfo } from '../world/domain';
import type { Tau2Task } from './tau2/format';

export interface Logs {
  /** The files in folders that do not end as a log does. */
  passedOver: readonly string[];
  /**
   * The conversations, one at a time, and the same ones at each call. A text stands for a part
   * that could not be read, and names its place.
   */
  read(): Iterable<Recording | string>;
  close(): void;
}

export interface Recording {
  id: string;
  task: string | null;
  trial: number;
  /** Its file, with its line or index if that holds several. */
  place?: string;
  /** The name of the agent's model. */
  agent?: string;
  /** Present if it is from a file of tau2-bench's results. */
  tau2?: { domain?: string };
  /** When it began, as an ISO time, if the log tells. A benchmark's has none, being set on another day than it was recorded on. */
  at?: string;
  /** The tools that the agent was offered, if the log tells. */
  tools?: Pick<ToolInfo, 'name' | 'description' | 'parameters'>[];
  system?: string;
  messages: LoggedMessage[];
  /** Why it cannot be graded, though it can be shown. */
  problem?: string;
  /** Why it was stopped before its end. */
  cutOff?: string;
  definition?: Tau2Task;
  /** The reward that the file records, which grading never looks at. */
  reward?: number;
}

/** A recording does not tell under which condition it was played. */
export const NO_CONDITION = { persona: 'none', modality: 'text', injection: 'none' } as const;

export function unknownGoal(detail: string): Check {
  return { place: 'expect', title: 'The goal is achieved', holds: null, detail };
}
