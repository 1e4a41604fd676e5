import * as s from '../../base/data/shape';
import { mentalModel } from './labels';

/** The labels that the user has set for one action. They replace any set before, so an empty set clears them. */
export type Correction = s.TypeOf<typeof correction>;
export const correction = s.fields({
  run: s.text,
  episode: s.text,
  /** The index of the action's event. */
  action: s.whole,
  labels: s.fields(mentalModel),
});
