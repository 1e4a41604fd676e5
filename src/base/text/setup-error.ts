import type { Finding } from './finding';
import { messageOf } from './wording';

/** What the user can do about an error, where that depends on how they use Rehearse. */
export type Remedy =
  | 'agree-to-server'
  | 'change-model'
  | 'check-key-variable'
  | 'check-server'
  | 'give-key'
  | 'limit-calls'
  | 'name-episode'
  | 'name-expectation'
  | 'name-judge'
  | 'name-judge-of-logs'
  | 'name-judge-of-server'
  | 'name-key-variable'
  | 'name-message'
  | 'name-message-of-words'
  | 'name-model'
  | 'name-model-of-server'
  | 'name-runs'
  | 'name-server'
  | 'name-suite'
  | 'name-task'
  | 'name-tau2-data'
  | 'overwrite'
  | 'propose-fix'
  | 'score-with-task'
  | 'score-with-tau2-data'
  | 'try-again'
  | 'use-same-model'
  | 'write-baseline';

/** How one front end words each remedy that it offers: a sentence to follow the cause, or the whole message. */
export type Remedies = Readonly<Partial<Record<Remedy, string | ((cause: string) => string)>>>;

/** Something that the user has to put right before work can start. The message gives the cause. */
export class SetupError extends Error {
  readonly findings: readonly Finding[];
  readonly remedy?: Remedy;

  constructor(message: string, more: Partial<Pick<SetupError, 'findings' | 'remedy'>> = {}) {
    super(message);
    this.findings = more.findings ?? [];
    this.remedy = more.remedy;
  }
}

export function withRemedy(cause: string, remedy: Remedy | undefined, remedies: Remedies): string {
  const words = remedy && remedies[remedy];
  return typeof words === 'function' ? words(cause) : [cause, words].filter(Boolean).join(' ');
}

/** The error of a model's call has a remedy too. Only this and its message cross from a worker. */
export function remedyOf(thrown: unknown): Remedy | undefined {
  return thrown instanceof Error ? (thrown as Partial<SetupError>).remedy : undefined;
}

/** Whether a model's server was at fault, or lacks its key, so that another model or key could help. */
export function isOfModel(thrown: unknown): boolean {
  const remedy = remedyOf(thrown);
  return remedy === 'try-again' || remedy === 'change-model' || remedy === 'give-key';
}

export function explainError(thrown: unknown, remedies: Remedies): string {
  return withRemedy(messageOf(thrown), remedyOf(thrown), remedies);
}

/** Turns whatever keeps `write` from writing into an error that names the place. */
export function writing<Result>(place: string, write: () => Result): Result {
  try {
    return write();
  } catch (thrown) {
    throw new SetupError(`Cannot write ${place}: ${messageOf(thrown)}`);
  }
}
