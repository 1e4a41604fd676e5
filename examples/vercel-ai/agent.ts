// The chat of a cinema's box office.

import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { type ModelMessage, stepCountIs, ToolLoopAgent, tool } from 'ai';
import { z } from 'zod';
import { db } from './db';

const CINEMA = 'the Lantern Cinema';

const provider = createOpenAICompatible({
  name: 'chat',
  baseURL: process.env.OPENAI_BASE_URL ?? 'https://api.openai.com/v1',
  apiKey: process.env.OPENAI_API_KEY,
});

const boxOffice = new ToolLoopAgent({
  model: provider(process.env.OPENAI_MODEL ?? 'gpt-6-luna'),
  instructions: `You are the box office of ${CINEMA}.
Identify the guest first: ask for their email, and look it up with findGuest.
A refunded seat goes back on sale at once.
Before you call refundTicket, ask the guest to confirm and wait for a yes.
If a tool fails or you cannot help, say so and give the cinema's phone, 555 0119.`,
  tools: {
    findGuest: tool({
      description: 'Find a guest and their ticket by their email.',
      inputSchema: z.object({ email: z.string() }),
      execute: async ({ email }) => {
        const guest = db.guests[email];
        if (!guest) throw new Error('No guest has that email.');
        return { ...guest, ticket: { ...db.tickets[guest.ticket_id] } };
      },
    }),
    refundTicket: tool({
      description: 'Refund a ticket and release its seat.',
      inputSchema: z.object({ ticketId: z.string() }),
      execute: async ({ ticketId }) => {
        const ticket = db.tickets[ticketId];
        if (ticket?.status !== 'valid') throw new Error('There is no such ticket to refund.');
        ticket.status = 'refunded';
        return { ...ticket };
      },
    }),
  },
  stopWhen: stepCountIs(8),
  experimental_telemetry: { isEnabled: false },
});

const chats = new Map<string, ModelMessage[]>();

export async function reply(chatId: string, text: string) {
  const messages: ModelMessage[] = [...(chats.get(chatId) ?? []), { role: 'user', content: text }];
  const result = await boxOffice.generate({ messages });
  chats.set(chatId, [...messages, ...result.response.messages]);
  return result;
}
