import { fileURLToPath } from 'node:url';
import { ensureLlamaServer } from './llama';
import { ensureModel, MODEL } from './model';
import { serve } from './serve';

const TEMPLATE = fileURLToPath(new URL('chat-template.jinja', import.meta.url));
// The agent and the customer take turns, and a slot each keeps both of their prompts cached.
const SLOTS = 2;
const TOKENS_PER_SLOT = 4096;
// A small model can ramble until its context is full, which takes minutes on a CPU.
// llama-server applies this limit only to requests that set no max_tokens of their own.
const MAX_REPLY_TOKENS = 256;

export interface LiveServer {
  baseUrl: string;
  model: string;
  stop(): Promise<void>;
}

/**
 * Starts a local OpenAI-compatible server that can call tools. The first call downloads about
 * 4 GB into .live/, so allow it minutes; later calls take seconds and need no network.
 */
export async function startLiveServer(): Promise<LiveServer> {
  const program = await ensureLlamaServer();
  const weights = await ensureModel();
  const { origin, stop } = await serve(
    program,
    [
      ['--model', weights],
      ['--alias', MODEL],
      ['--jinja', '--chat-template-file', TEMPLATE],
      ['--parallel', String(SLOTS)],
      ['--ctx-size', String(SLOTS * TOKENS_PER_SLOT)],
      ['--n-predict', String(MAX_REPLY_TOKENS)],
      // Requests that name no temperature would get 0.8, at which this model loses the thread.
      ['--temp', '0.2'],
      // Prompts pushed out of a slot are kept in memory, by default up to 8 GB of them.
      ['--cache-ram', '1024'],
    ].flat(),
  );
  return { baseUrl: `${origin}/v1`, model: MODEL, stop };
}
