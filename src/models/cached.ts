import { fingerprint } from '../data/fingerprint';
import { once } from '../data/once';
import type { ChatMessage, ChatModel, ChatReply, ChatRequest } from './chat-model';
import type { Endpoint } from './endpoints';

export interface Replies {
  get(key: string): ChatReply | undefined;
  set(key: string, reply: ChatReply): void;
}

// The prompt and the tools are most of a request, and the same objects in every request of a task.
const hashOfPrompt = once(({ text }: ChatMessage) => fingerprint(text));
const hashOfTools = once((tools: ChatRequest['tools']) =>
  fingerprint(tools.map(({ name, description, parameters }) => [name, description, parameters])),
);

/**
 * A model whose replies are kept, for one episode. `scope` names that episode and its trial, so
 * that trials are separate samples. So is a request that is made again. A failure is never kept.
 */
export function cached(
  model: ChatModel,
  { name, baseUrl, api, parameters }: Endpoint,
  replies: Replies,
  { scope, reuse }: { scope: string; reuse: boolean },
): ChatModel {
  const repeats = new Map<string, number>();
  return {
    async complete(request, options) {
      const messages = request.messages.map((message) =>
        message.role === 'system' ? hashOfPrompt(message) : message,
      );
      const hash = fingerprint(
        scope,
        name,
        api ? [baseUrl, api] : baseUrl,
        parameters,
        hashOfTools(request.tools),
        messages,
      );
      const repeat = repeats.get(hash) ?? 0;
      repeats.set(hash, repeat + 1);
      const key = `${hash}-${repeat}`;
      const kept = reuse ? replies.get(key) : undefined;
      if (kept) return { ...kept, usage: { ...kept.usage, cached: true } };
      const reply = await model.complete(request, options);
      // It would outlive the cure, which is a setting of the server's and so no part of the key.
      if (!reply.usage.cutFrom) replies.set(key, reply);
      return reply;
    },
  };
}
