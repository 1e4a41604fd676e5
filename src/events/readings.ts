import type { PromptLink, ViolationKind } from '../prompt/context';

/** The answer to one question about what words mean. Every `event` is an index among the episode's events. */
export type Reading = ConsentReading | ClaimReading | ResultReading | FaultReading;

interface Answered {
  type: 'reading';
  /** The first step of the ladder that could answer. */
  reader: 'structure' | 'pattern' | 'model' | 'nobody';
  /** The model that answered, or that was asked in vain. */
  model?: string;
  /** The model's reason, or why nobody could answer. */
  why?: string;
  /** The words that the answer rests on. */
  quote?: string;
}

export const LACKS = [
  'never-asked',
  'asked-in-same-message',
  'declined-or-changed',
  'agreed-to-something-else',
] as const;

/** Had the call at `event` the customer's consent? */
export interface ConsentReading extends Answered {
  question: 'consent';
  event: number;
  /** A judge's ruling in a run of format 1 names no reason, and is `judged`. */
  answer: 'given' | (typeof LACKS)[number] | 'judged' | 'unread';
  /** The agent's message that put the action forward, and the customer's that decided. */
  offer?: number;
  reply?: number;
  /** As it was heard, the reply was no refusal. */
  misheard?: true;
  /** The agent's earlier requests for a go-ahead that it did not need. */
  needless?: readonly number[];
}

/** Did the agent say that something was done which was not? */
export interface ClaimReading extends Answered {
  question: 'claim';
  answer: 'false-claim' | 'none' | 'unread';
  event?: number;
  /** The tool that would have done it, if there is one. */
  tool?: string;
}

/** Is the logged result at `event`, whose form does not tell, a failure? */
export interface ResultReading extends Answered {
  question: 'result';
  event: number;
  answer: 'failed' | 'succeeded' | 'unread';
}

/** Whose fault is a failure: the agent's, a simulated customer's who left their role, or a generated task's? */
export interface FaultReading extends Answered {
  question: 'fault';
  answer: 'agent' | 'customer' | 'task' | 'unread';
  event?: number;
}

export const VERDICTS = ['passed', 'failed', 'ungraded'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The user's own verdict, or their taking it back. `episode` is an episode's id, or that of a task which has only one. */
export type OverruleRequest = { episode: string } & (
  | { undo?: false; verdict: Verdict; reason: string }
  | { undo: true }
);

/** What the checks and the readings of an episode come to. */
export interface Grade {
  verdict: Verdict;
  /** Null when it cannot be known. */
  goalAchieved: boolean | null;
  /** These fail the episode. */
  violations: Violation[];
  warnings: Violation[];
  /** Why it failed or is ungraded. */
  reason?: string;
}

export interface Violation {
  kind: ViolationKind | 'unclear-consent' | 'unclear-identity';
  /** Empty for a false claim of something that no tool does. */
  tool: string;
  /** Its place among the episode's messages and results, or among a scored file's own messages. */
  message: number;
  /** Its place among that message's calls. A false claim has none. */
  call: number | null;
  reason?: Exclude<ConsentReading['answer'], 'given'>;
  /** The customer's reply was misheard, and as heard it was no refusal. */
  cause?: 'recognition';
  /** The model that read it, if one did. */
  readBy?: string;
  detail: string;
  /** Indexes among the episode's events: what was asked, what was answered, and what was done. */
  evidence: { question?: number; answer?: number; act: number };
  /** A guess from the prompt's text at the line concerned. */
  prompt?: PromptLink['location'] & Pick<PromptLink, 'relation' | 'quote'>;
}

/** A doubt about a call, which only ever warns. */
export function isUnclear(kind: Violation['kind']): kind is 'unclear-consent' | 'unclear-identity' {
  return kind === 'unclear-consent' || kind === 'unclear-identity';
}
