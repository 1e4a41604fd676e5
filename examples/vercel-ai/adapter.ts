import type { AgentRequest } from 'rehearse';
import { db } from './db';

export const reset = ({ state }: { state: typeof db }) => Object.assign(db, state);
export const state = () => db;

export default async function ({ conversation, messages }: AgentRequest) {
  // Imported here, so that the suite opens before the packages are installed.
  const { reply } = await import('./agent');
  const { text, steps } = await reply(conversation, messages.at(-1)?.content ?? '');
  const parts = steps.flatMap((step) => step.content);
  const calls_made = parts.flatMap((part) => {
    if (part.type !== 'tool-result' && part.type !== 'tool-error') return [];
    const end = part.type === 'tool-error' ? { error: `${part.error}` } : { result: part.output };
    return { name: part.toolName, arguments: part.input, ...end };
  });
  return { content: text, calls_made };
}
