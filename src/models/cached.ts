import { fingerprint } from '../base/data/fingerprint';
import { memoize } from '../base/data/memoize';
import * as s from '../base/data/shape';
import {
  type ChatMessage,
  type ChatModel,
  type ChatReply,
  type ChatRequest,
  type Connector,
  ModelError,
} from './chat-model';
import { describeModel, type Endpoint, type Role } from './endpoints';

/** Raised when replies that were kept under the one before can no longer be trusted. */
export const CACHE_VERSION = 2;

/** What a server called a model: in its replies, and in its list of models. */
export type ModelNames = s.TypeOf<typeof modelNames>;
export const modelNames = s.fields({ served: s.maybe(s.text), listed: s.maybe(s.text) });

export interface Replies {
  get(key: string): ChatReply | undefined;
  namesAt(key: string): ModelNames | undefined;
  /** With no value, it takes back what was kept. */
  set(key: string, value?: ChatReply | ModelNames): void;
  /** Why nothing can be kept, once a write has failed. */
  readonly failure?: string;
}

// The prompt and the tools are most of a request, and the same objects in every request of a task.
const hashOfPrompt = memoize(({ text }: ChatMessage) => fingerprint(text));
const hashOfTools = memoize((tools: ChatRequest['tools']) =>
  fingerprint(tools.map((tool) => [tool.name, tool.description, tool.parameters, tool.strict])),
);

/** The kept replies of one model. They are served only while its server calls it what it did then. */
export class ModelCache {
  readonly #key: string;
  /** Undefined while it is not known what is behind the model's name. */
  #names: Promise<ModelNames | undefined> | undefined;

  constructor(
    private readonly replies: Replies,
    private readonly model: ChatModel,
    private readonly endpoint: Endpoint,
    private readonly tellOnce?: (message: string) => void,
  ) {
    this.#key = fingerprint(CACHE_VERSION, endpoint.name, endpoint.baseUrl);
  }

  /** A reply, with the key by which it can be taken back. */
  async get(request: string): Promise<{ key: string; reply: ChatReply } | undefined> {
    this.#names ??= this.#storedNames();
    const names = await this.#names;
    const key = names && this.#keyOf(request, names);
    const reply = key && this.replies.get(key);
    if (!reply) return undefined;
    return { key, reply: { ...reply, usage: { ...reply.usage, cached: true } } };
  }

  async set(request: string, reply: ChatReply): Promise<string> {
    const before = this.#names ?? this.#storedNames();
    const names = before.then((known) => this.#namesAfter(known, reply.usage.served));
    this.#names = names;
    const key = this.#keyOf(request, await names);
    this.replies.set(key, reply);
    if (this.replies.failure) this.tellOnce?.(this.replies.failure);
    return key;
  }

  #keyOf(request: string, { served, listed }: ModelNames): string {
    return fingerprint(this.#key, served, listed, request);
  }

  async #storedNames(): Promise<ModelNames | undefined> {
    const names = this.replies.namesAt(this.#key);
    const list = (names?.listed && (await this.model.list?.())) || [];
    if (!names?.listed || list.length === 0 || list.includes(names.listed)) return names;
    this.#tellOfChange(names.listed, list.length === 1 ? list[0] : undefined);
    return undefined;
  }

  async #namesAfter(known: ModelNames | undefined, served?: string): Promise<ModelNames> {
    if (known && (served === undefined || served === known.served)) return known;
    if (known?.served) this.#tellOfChange(known.served, served);
    const list = (served && (await this.model.list?.())) || [];
    // A server with one model answers with it, whatever it is asked for.
    const listed = list.length === 1 ? list[0] : list.find((id) => id === served);
    const names = { served, listed };
    this.replies.set(this.#key, names);
    return names;
  }

  #tellOfChange(before: string, now = 'another model'): void {
    this.tellOnce?.(
      `${describeModel(this.endpoint)} was ${before} and is now ${now}, so its older replies in the cache are not used.`,
    );
  }
}

/**
 * Gives each episode of a sweep models whose replies are kept. `scope` names the episode and its
 * trial, so that trials are separate samples. So is a request that is made again. A role in
 * `afresh` is not answered from the cache.
 */
export function caching(
  replies: Replies,
  connect: Connector,
  tellOnce?: (message: string) => void,
) {
  const caches = new Map<string, ModelCache>();
  return (scope: string, afresh: readonly Role[]) => {
    const used: { role: Role; key: string }[] = [];
    /** Takes back the replies of a role that turns out to have spoilt the episode. */
    const forget = (role: Role) => {
      for (const one of used) if (one.role === role) replies.set(one.key);
    };
    const connector: Connector = (endpoint, role) => {
      const model = connect(endpoint, role);
      // Nothing tells when the code behind the user's own agent has changed.
      if (endpoint.own) return model;
      const id = `${endpoint.baseUrl} ${endpoint.name}`;
      const cache = caches.get(id) ?? new ModelCache(replies, model, endpoint, tellOnce);
      caches.set(id, cache);
      const repeats = new Map<string, number>();
      return {
        async complete(request, options) {
          const hash = fingerprint(
            scope,
            role,
            endpoint.api,
            endpoint.parameters,
            hashOfTools(request.tools),
            request.messages.map((one) => (one.role === 'system' ? hashOfPrompt(one) : one)),
          );
          const repeat = repeats.get(hash) ?? 0;
          repeats.set(hash, repeat + 1);
          const kept = afresh.includes(role) ? undefined : await cache.get(`${hash}-${repeat}`);
          if (kept) {
            used.push({ role, key: kept.key });
            return kept.reply;
          }
          const reply = await model.complete(request, options).catch((thrown) => {
            // A cut may show only some replies after it began.
            if (thrown instanceof ModelError && thrown.usage?.cutFrom) forget(role);
            throw thrown;
          });
          if (options.isUsable?.(reply) ?? true)
            used.push({ role, key: await cache.set(`${hash}-${repeat}`, reply) });
          return reply;
        },
      };
    };
    return { connector, forget };
  };
}
