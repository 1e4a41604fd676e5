// Counts the work of an expression in steps, so that it is refused alike on every machine.
// Evaluation is synchronous, which is why one count for the module is enough.

const MAX_STEPS = 10_000_000;
const MAX_CHARACTERS = 10_000_000;
const CHARACTERS_IN_A_STEP = 10;
const STEPS_IN_A_COLLECTION = 10;

/** What one expression has used, with the `let` values that it drew on. */
interface Account {
  steps: number;
  matchingMs: number;
  refusal?: Error;
}

let account: Account | undefined;

export function metered<Value>(work: () => Value): Value {
  const outer = account;
  const own = outer ?? { steps: 0, matchingMs: 0 };
  account = own;
  try {
    const value = work();
    // `||`, `exists` and `all` swallow an error once the rest decides the answer.
    if (own.refusal) throw own.refusal;
    return value;
  } catch (thrown) {
    throw own.refusal ?? thrown;
  } finally {
    account = outer;
  }
}

/** Fails the whole expression, whatever it does with the error. */
export function refuse(cause: string): never {
  if (!account) throw new Error(cause);
  account.refusal ??= new Error(cause);
  throw account.refusal;
}

export function spend(steps: number): void {
  if (!account) return;
  if (account.refusal) throw account.refusal;
  account.steps += steps;
  if (account.steps > MAX_STEPS)
    refuse(`It takes more than ${MAX_STEPS.toLocaleString('en')} steps, which is the limit`);
}

export function demandShortText(length: number): void {
  if (length > MAX_CHARACTERS) {
    const most = MAX_CHARACTERS.toLocaleString('en');
    refuse(`A text in it is longer than ${most} characters, which is the limit`);
  }
}

export function spendOnText(length: number): void {
  demandShortText(length);
  spend(length / CHARACTERS_IN_A_STEP);
}

/** Gives the time that the expression has spent on regular expressions in all. */
export function spendOnMatching(ms: number): number {
  if (!account) return ms;
  account.matchingMs += ms;
  return account.matchingMs;
}

/** For work that goes once along a text or a list. */
export function spendOnLength(value: unknown): void {
  if (typeof value === 'string' || value instanceof Uint8Array) spendOnText(value.length);
  else if (Array.isArray(value)) spend(value.length);
}

/** For a walk over a value. Parts may be shared, so it can be far larger than the work that made it. */
export function spendOnPart(part: unknown): void {
  if (typeof part === 'string' || part instanceof Uint8Array) spendOnText(part.length);
  spend(typeof part === 'object' ? STEPS_IN_A_COLLECTION : 1);
}

export function spendOnWhole(value: unknown): void {
  spendOnPart(value);
  if (typeof value === 'object' && value !== null && !(value instanceof Uint8Array))
    for (const part of Object.values(value)) spendOnWhole(part);
}
