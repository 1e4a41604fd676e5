import { createHash } from 'node:crypto';
import type { ChatModel, ChatReply } from './chat-model';
import type { Endpoint } from './endpoints';

export interface Replies {
  get(key: string): ChatReply | undefined;
  set(key: string, reply: ChatReply): void;
}

/**
 * A model whose replies are kept, for one episode. `scope` names that episode and its trial, so
 * that trials are separate samples. So is a request that is made again. A failure is never kept.
 */
export function cached(
  model: ChatModel,
  { name, baseUrl, parameters }: Endpoint,
  replies: Replies,
  { scope, reuse }: { scope: string; reuse: boolean },
): ChatModel {
  const repeats = new Map<string, number>();
  return {
    async complete(request, options) {
      const tools = request.tools.map(({ name, description, parameters }) => [
        name,
        description,
        parameters,
      ]);
      const content = JSON.stringify([scope, name, baseUrl, parameters, tools, request.messages]);
      const hash = createHash('sha256').update(content).digest('hex').slice(0, 32);
      const repeat = repeats.get(hash) ?? 0;
      repeats.set(hash, repeat + 1);
      const key = `${hash}-${repeat}`;
      const kept = reuse ? replies.get(key) : undefined;
      if (kept) return { ...kept, usage: { ...kept.usage, cached: true } };
      const reply = await model.complete(request, options);
      replies.set(key, reply);
      return reply;
    },
  };
}
