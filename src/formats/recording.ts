import type { Check } from '../events/events';
import type { LoggedMessage } from '../runner/recorded-calls';
import type { Tau2Task } from './tau2/format';

/** The conversations in one file, whatever its format. */
export interface Recordings {
  format: 'tau2' | 'openai';
  domain?: string;
  /** The name of the agent's model. */
  agent?: string;
  recordings: Recording[];
  /** The parts of the file that could not be read, each with its place. */
  problems: string[];
}

export interface Recording {
  id: string;
  task: string | null;
  trial: number;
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
