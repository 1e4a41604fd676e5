/** What one episode adds to a metric: `sum` to its numerator and `n` to its denominator. */
export interface Measure {
  sum: number;
  n: number;
  /** The turns that it counted. */
  marks: readonly Mark[];
}

export interface Mark {
  /** An index among the episode's events. */
  event: number;
  /** Absent if it counts neither for the agent nor against it. */
  good?: boolean;
  note: string;
  /** The entry of the task's `critical` that it concerns. */
  place?: string;
  /** The critical field whose mishearing it is. */
  misheard?: string;
}

export const NOTHING: Measure = { sum: 0, n: 0, marks: [] };

/** The share of the marks that are good. */
export function shareOf(marks: readonly Mark[]): Measure {
  return {
    sum: marks.filter(({ good }) => good).length,
    n: marks.filter(({ good }) => good !== undefined).length,
    marks,
  };
}
