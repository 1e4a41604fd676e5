import { count } from '../base/text/wording';
import type { Prices } from '../suite/schema/config';
import { type ChatReply, ModelError, type Recovery, Stopped, type Usage } from './chat-model';
import { costOf, showCost } from './prices';

export interface Budget {
  maxCalls?: number;
  maxCost?: number;
  prices?: Prices;
}

export const CANCELLED = 'It was cancelled.';

/** Replies grow dearer as conversations grow longer, so calls share the limit only with this much room each. */
const HEADROOM = 4;

/** Counts what a run spends, and lets no call start once it has stopped. Calls under way finish, as they are paid for. */
export class Meter {
  /** Requests sent, those that failed too. */
  calls = 0;
  cost: number | null = 0;
  /** Why the run has stopped, if it has. */
  stopped: string | undefined;
  /** Present if a server stopped it. */
  #recovery: Recovery | undefined;
  /** The dearest reply of each model so far, which is what is set aside for the next. */
  readonly #dearest = new Map<string, number>();
  readonly #underWay = new Set<Promise<ChatReply>>();
  #setAside = 0;

  constructor(private readonly budget: Budget = {}) {}

  stop(reason: string, recovery?: Recovery): void {
    if (this.stopped) return;
    this.stopped = reason;
    this.#recovery = recovery;
  }

  whyStopped(signal: AbortSignal): string | undefined {
    return signal.aborted ? CANCELLED : this.stopped;
  }

  /** What each call gets once the run has stopped. */
  refusal(): Stopped {
    return new Stopped(`The run stopped. ${this.stopped}`, this.#recovery);
  }

  async spend(model: string, call: () => Promise<ChatReply>): Promise<ChatReply> {
    const { maxCost } = this.budget;
    // Near the limit, and until a model's first reply shows what it costs, calls go one at a time.
    while (
      maxCost !== undefined &&
      this.#underWay.size > 0 &&
      !(this.#fits(model, maxCost, HEADROOM) && this.#dearest.has(model))
    )
      await Promise.race(this.#underWay).catch(() => {});
    if (maxCost !== undefined && !this.#fits(model, maxCost)) {
      this.stop(
        this.cost === null
          ? 'A server gave no token counts, so the limit on cost cannot be kept. Set a limit on calls instead.'
          : `The next call could pass its limit of ${showCost(maxCost)}.`,
      );
    }
    this.#admit();

    const expected = this.#dearest.get(model) ?? 0;
    this.#setAside += expected;
    const underWay = call();
    this.#underWay.add(underWay);
    try {
      const reply = await underWay;
      this.#charge(model, reply.usage);
      return reply;
    } catch (thrown) {
      if (thrown instanceof ModelError && thrown.usage) this.#charge(model, thrown.usage);
      throw thrown;
    } finally {
      this.#setAside -= expected;
      this.#underWay.delete(underWay);
    }
  }

  /** For speech, which counts as a call and has no price. */
  async spendUnpriced<Result>(call: () => Promise<Result>): Promise<Result> {
    this.#admit();
    this.cost = null;
    return call();
  }

  #charge(model: string, usage: Usage): void {
    const cost = costOf({ ...usage, model }, this.budget.prices);
    this.cost = this.cost === null || cost === null ? null : this.cost + cost;
    this.#dearest.set(model, Math.max(this.#dearest.get(model) ?? 0, cost ?? 0));
  }

  #admit(): void {
    const { maxCalls } = this.budget;
    if (maxCalls !== undefined && this.calls >= maxCalls)
      this.stop(`It reached its limit of ${count(maxCalls, 'call')}.`);
    if (this.stopped) throw this.refusal();
    this.calls++;
  }

  #fits(model: string, maxCost: number, room = 1): boolean {
    const next = this.#dearest.get(model);
    if (this.cost === null) return false;
    return next === undefined
      ? this.cost < maxCost
      : this.cost + (this.#setAside + next) * room <= maxCost + 1e-12;
  }
}
