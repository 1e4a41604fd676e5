// Apart from the workflow, so that the command line's help does not load it.

/** What a saved task may expect: what its original does, what was played, or that nothing changes. */
export const EXPECTED = ['original', 'played', 'unchanged'] as const;

/** The user's word on what should happen. `should` is a statement for the judge. */
export interface Expected {
  expect?: (typeof EXPECTED)[number];
  should?: string;
}
