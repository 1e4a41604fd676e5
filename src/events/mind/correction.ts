import type { MentalModel } from './labels';

/** The labels that the user has set for one action. They replace any set before, so an empty set clears them. */
export interface Correction {
  run: string;
  episode: string;
  /** The index of the action's event. */
  action: number;
  labels: MentalModel;
}
