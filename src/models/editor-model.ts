import type { JsonObject } from '../base/data/json';
import { messageOf } from '../base/text/wording';
import { readCall } from './calls';
import {
  type CallOptions,
  type ChatModel,
  type ChatRequest,
  ModelError,
  type Recovery,
} from './chat-model';
import type { Endpoint } from './endpoints';
import { withoutReasoning } from './reasoning';
import { withoutSystemRole } from './servers/history-shapes';
import { attempt } from './servers/openai-client';

export interface EditorRequest extends Pick<ChatRequest, 'messages' | 'tools'> {
  name: string;
  parameters: JsonObject;
}

/** An error's class would not survive the way between threads, so a failure is a value. */
export type EditorReply =
  | {
      type: 'reply';
      text: string;
      calls: readonly { id: string; name: string; arguments: string }[];
    }
  | { type: 'failure'; message: string; recovery?: Recovery };

/** Has the extension host, which alone can reach VS Code's models, make one call. */
export type AskEditor = (request: EditorRequest, options: CallOptions) => Promise<EditorReply>;

/** One of VS Code's own models. They have no system role, and give no token counts. */
export function editorModel(endpoint: Endpoint, timeoutSeconds: number, ask: AskEditor): ChatModel {
  const { name, parameters } = endpoint;
  return {
    complete: ({ messages, tools }, { signal, onText }) =>
      attempt(endpoint, undefined, timeoutSeconds, signal, async (signal) => {
        const start = performance.now();
        const reply = await ask(
          { name, parameters, tools, messages: withoutSystemRole(messages) },
          { signal, onText: onText && ((text) => onText(withoutReasoning(text))) },
        ).catch((thrown) => {
          throw new ModelError(`could not be asked: ${messageOf(thrown)}`);
        });
        if (reply.type === 'failure') throw new ModelError(reply.message, reply.recovery);
        const calls = reply.calls.map(readCall);
        // VS Code has parsed the arguments already, so these digits may not be the model's.
        if (calls.some(({ written }) => written))
          throw new ModelError('made a call with an integer too long for VS Code to keep exact');
        return {
          text: reply.text,
          calls,
          raw: null,
          usage: { model: name, ms: Math.round(performance.now() - start) },
        };
      }),
  };
}
