import { error, type Finding, type Location } from '../base/text/finding';

/** The suite's own code went wrong. That says nothing about the agent, so nothing is graded. */
export class SuiteFault extends Error {
  readonly finding: Finding;

  constructor(at: Location, message: string, rule = 'expression') {
    super(message);
    this.finding = error(at, rule, message);
  }
}

/** For a `catch` that expects the suite's faults and nothing else. */
export function findingOf(thrown: unknown): Finding {
  if (thrown instanceof SuiteFault) return thrown.finding;
  throw thrown;
}
