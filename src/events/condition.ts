import type { Injection, Modality } from '../suite/axes';

/** What sets one episode of a run apart from the others. */
export interface Condition {
  /** Null for a recorded conversation that names none. */
  task: string | null;
  persona: string;
  modality: Modality;
  injection: Injection;
  trial: number;
}

export function idOf({ task, persona, modality, injection, trial }: Condition): string {
  return `${task}/${persona}/${modality}/${injection}/${trial}`;
}
