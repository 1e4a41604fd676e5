// Ways to reshape a history for a server that will not take it as it is.
import type { ChatMessage } from '../chat-model';

type History = readonly ChatMessage[];

export const OPENING: ChatMessage = { role: 'user', text: '(The conversation begins.)' };
export const NO_TEXT = '(no text)';

export function withUserFirst(messages: History): History {
  const first = messages.findIndex(({ role }) => role !== 'system');
  return messages[first]?.role === 'assistant' ? messages.toSpliced(first, 0, OPENING) : messages;
}

export function withoutSystemRole(messages: History): History {
  return joined(
    messages.map((message) => (message.role === 'system' ? { ...message, role: 'user' } : message)),
  );
}

/** A user who speaks straight after a tool's result counts as a second turn of the same side. */
export function alternating(messages: History): History {
  return joined(withUserFirst(messages)).flatMap((message, at, all) =>
    message.role === 'user' && all[at - 1]?.role === 'tool'
      ? [{ role: 'assistant', text: NO_TEXT, calls: [] }, message]
      : [message],
  );
}

export function withoutEmptyTexts(messages: History): History {
  return messages.map((message) => (message.text ? message : { ...message, text: NO_TEXT }));
}

function joined(messages: History): History {
  const result: ChatMessage[] = [];
  for (const message of messages) {
    const last = result.at(-1);
    const canJoin =
      last?.role === message.role &&
      last.role !== 'tool' &&
      !(last.role === 'assistant' && last.calls.length > 0);
    if (canJoin)
      result.splice(-1, 1, { ...message, text: `${last.text}\n\n${message.text}`.trim() });
    else result.push(message);
  }
  return result;
}
