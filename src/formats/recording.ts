import type { RequestedCall } from '../models/chat-model';
import type { Side } from '../world/domain';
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

export interface LoggedMessage {
  /** Its place among the source's own messages. */
  index: number;
  by: Side;
  text: string;
  calls: LoggedCall[];
}

export interface LoggedCall extends RequestedCall {
  by: Side;
  /** One that is `unmarked` does not say by its form whether it failed, so its `ok` is only assumed. */
  result?: { ok: boolean; output: string; unmarked?: true };
}
