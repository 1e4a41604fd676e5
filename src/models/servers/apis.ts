import type { Endpoint } from '../endpoints';
import type { Sending } from './adaptations';
import { gather } from './chat-stream';
import { fromWire, toWire } from './chat-wire';
import { gatherResponse } from './responses-stream';
import { fromResponses, responsesParameters, toResponses } from './responses-wire';

/** How each of OpenAI's two APIs is addressed, written and read. */
export const APIS = {
  chat: {
    address: () => '/chat/completions',
    write: (sending: Sending) => ({
      ...sending.parameters,
      ...toWire(sending, sending),
      ...(sending.streams && { stream: true, stream_options: { include_usage: true } }),
    }),
    gather,
    read: fromWire,
  },
  responses: {
    // On Azure's older route it stands beside the deployments, and not under each.
    address: ({ baseUrl }: Endpoint) =>
      `${baseUrl.replace(/(?:(?<=\/openai)\/deployments\/[^/]+)?\/?$/, '')}/responses`,
    write: (sending: Sending) => ({
      ...responsesParameters(sending.parameters),
      ...toResponses(sending),
      ...(sending.streams && { stream: true }),
    }),
    gather: gatherResponse,
    read: fromResponses,
  },
};

export function bodyOf(sending: Sending, model: string): object {
  const body: Record<string, unknown> = { model, ...APIS[sending.api].write(sending) };
  for (const key of sending.omitted) delete body[key];
  return body;
}
