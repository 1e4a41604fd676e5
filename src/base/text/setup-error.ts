import type { Finding } from './finding';

/** Something that the user has to put right before work can start. The message says what. */
export class SetupError extends Error {
  constructor(
    message: string,
    readonly findings: readonly Finding[] = [],
  ) {
    super(message);
  }
}
