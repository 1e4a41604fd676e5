import type { Persona } from '../../suite/schema/persona';
import type { TaskSpec } from '../../suite/schema/task';

/** What a judge is told besides the conversation. */
export interface Brief {
  /** The agent's prompt. */
  prompt: string;
  /** The date of the episode, if it is known. */
  now?: string;
  /** The task's `user`, if there is a task. */
  customer?: TaskSpec['user'] & { persona?: Persona; told?: string };
  /** The suite's own instructions for the judge: added to the usual ones, or in their place. */
  extra?: string;
  instead?: string;
}

export function sectionsOf({ prompt, now, customer }: Brief) {
  return {
    "The agent's prompt": [prompt || undefined],
    'The date': [now],
    "The customer's brief, which the agent never saw": [customer],
  };
}
