import * as s from '../base/data/shape';
import type { Injection, Modality } from '../suite/axes';

/** What sets one episode of a run apart from the others. */
export type Condition = s.Fields<typeof condition>;
export const condition = {
  /** Null for a recorded conversation that names none. */
  task: s.either(s.text, s.oneOf(null)),
  persona: s.text,
  modality: s.word<Modality>(),
  injection: s.word<Injection>(),
  trial: s.number,
};

export function idOf({ task, persona, modality, injection, trial }: Condition): string {
  return `${task}/${persona}/${modality}/${injection}/${trial}`;
}
