import { setMaxListeners } from 'node:events';
import { memoize } from '../base/data/memoize';
import { originOfServer } from '../base/text/server-url';
import { type ChatModel, ModelError } from './chat-model';
import type { Endpoint } from './endpoints';
import { type Budget, Meter } from './meter';
import { Gate, retrying } from './retry';
import type { Adaptation } from './servers/adaptations';
import { demandWhole } from './whole-reply';

/** What all the calls of one run share: a meter, a gate for each server, and what each model has refused. */
export class Traffic {
  readonly meter: Meter;
  readonly #gates = new Map<string, Gate>();
  readonly #adaptations = new Map<string, Set<Adaptation>>();
  readonly #told = new Set<string>();
  /** Ends the waits, but not the calls that are under way. */
  readonly #halt = new AbortController();
  readonly #waitsOf = memoize((signal: AbortSignal) => {
    const either = AbortSignal.any([signal, this.#halt.signal]);
    setMaxListeners(0, either);
    return either;
  });

  constructor(
    budget?: Budget,
    private readonly notify?: (message: string) => void,
  ) {
    this.meter = new Meter(budget);
  }

  /** Every model is reached through this, so no reply gets past the meter or the check. */
  guard(model: ChatModel, endpoint: Endpoint): ChatModel {
    return {
      list: model.list,
      complete: (request, options) => {
        const ask = async () => {
          try {
            return demandWhole(await model.complete(request, options), request, endpoint);
          } catch (thrown) {
            if (thrown instanceof ModelError && thrown.usage) options.onWasted?.(thrown.usage);
            throw thrown;
          }
        };
        return this.#retried(endpoint, options.signal, () => this.meter.spend(endpoint.name, ask));
      },
    };
  }

  /** Roles that share a model share what is learnt of it. */
  adaptationsOf({ name, baseUrl }: Endpoint): Set<Adaptation> {
    const model = `${baseUrl} ${name}`;
    const learnt = this.#adaptations.get(model) ?? new Set();
    this.#adaptations.set(model, learnt);
    return learnt;
  }

  tellOnce(message: string): void {
    if (this.#told.has(message)) return;
    this.#told.add(message);
    this.notify?.(message);
  }

  /** Sends a call that is no chat, such as one for speech. */
  send<Result>(
    endpoint: Endpoint,
    signal: AbortSignal,
    work: () => Promise<Result>,
  ): Promise<Result> {
    return this.#retried(endpoint, signal, () => this.meter.spendUnpriced(work));
  }

  /** Retries what may pass, and stops the run at a fault that every later call would meet. */
  async #retried<Result>(
    endpoint: Endpoint,
    signal: AbortSignal,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const origin = originOfServer(endpoint.baseUrl);
    const gate = this.#gates.get(origin) ?? new Gate(this.notify);
    this.#gates.set(origin, gate);
    try {
      return await retrying(work, this.#waitsOf(signal), gate);
    } catch (thrown) {
      signal.throwIfAborted();
      if (thrown instanceof ModelError && thrown.recovery?.type === 'stop')
        this.meter.stop(thrown.message, thrown.recovery);
      if (!this.meter.stopped) throw thrown;
      this.#halt.abort();
      throw thrown instanceof ModelError ? thrown : this.meter.refusal();
    }
  }
}
