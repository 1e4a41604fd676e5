import * as s from '../base/data/shape';

export const rate = s.fields({ failures: s.whole, trials: s.whole });

/** The samples that showed a task to fail without a sentence. They had no part in choosing it. */
export type Guard = s.TypeOf<typeof guard>;
const guard = s.fields({
  task: s.text,
  with: rate,
  without: rate,
  p: s.number,
  /** These say the same, so the task fails only once they are left out too. */
  twins: s.list(s.fields({ file: s.text, line: s.whole })),
});

/** What leaving sentences out showed of a suite's tasks. */
export type Mutation = s.TypeOf<typeof mutation>;
export const mutation = s.fields({
  model: s.text,
  offline: s.flag,
  /** The fingerprint that an episode of each of the suite's tasks had. */
  tasks: s.mapOf(s.text),
  /** Those that were settled. One with no `guard` is unguarded. */
  sentences: s.list(s.fields({ ...s.location, guard: s.maybe(guard) })),
});
