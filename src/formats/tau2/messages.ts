import type { LoggedCall, LoggedMessage } from '../../runner/recorded-calls';
import type { Tau2Message } from './format';
import { sideOf } from './task';

/** Each call's result must follow it directly and in order, or tau2-bench refuses to grade. */
export function pairResults(all: readonly Tau2Message[]): {
  messages: LoggedMessage[];
  problem?: string;
} {
  const messages: LoggedMessage[] = [];
  let problem: string | undefined;
  let awaited: LoggedCall[] = [];
  const unanswered = () => {
    if (awaited[0])
      problem ??= `The call of ${awaited[0].tool} in message ${messages.at(-1)?.index} has no result.`;
  };
  for (const [index, { role, content, tool_calls, id, error }] of all.entries()) {
    if (role === 'tool') {
      const call = awaited.shift();
      if (call?.id === (id ?? '')) call.result = { ok: !error, output: content ?? '' };
      else problem ??= `Message ${index} is the result of no call that stands before it.`;
    } else if (role !== 'system') {
      unanswered();
      const calls = (tool_calls ?? []).map(
        (call): LoggedCall => ({
          id: call.id ?? '',
          by: sideOf(call.requestor),
          tool: call.name,
          args: call.arguments ?? {},
        }),
      );
      messages.push({ index, by: sideOf(role), text: content ?? '', calls });
      awaited = [...calls];
    }
  }
  unanswered();
  return { messages, problem };
}
