// The AI SDK's model messages and UI messages, of version 4 and later.
import { child, isObject, type Json, type JsonObject } from '../../../base/data/json';
import { firstOf, listAt, nameIn } from '../fields';
import { APPROVAL, answeredCall, callIn, type Dialect, type Piece, resultIn } from './item';

export const vercel: Dialect = {
  part(part, type) {
    if (type === 'step-start') return [{ kind: 'step' }];
    if (
      type === 'tool-call' ||
      (!type && part.toolName && !part.state && !('result' in part) && !('output' in part))
    )
      return callIn(part);
    if (type === 'tool-result' || type === 'tool-error')
      return resultIn(part, firstOf(part, 'output', 'result', 'error'), type === 'tool-error');
    if (type === 'tool-approval-request' || type === 'tool-approval-response') return APPROVAL;
    if (isObject(part.toolInvocation)) return invocation(part.toolInvocation);
    if (type === 'dynamic-tool' || (!type && part.toolName)) return invocation(part);
    if (type.startsWith('tool-'))
      return invocation({ ...part, toolName: type.slice('tool-'.length) });
    return /^(?:source(?:-url|-document)?$|data-)/.test(type) ? [] : undefined;
  },
  reply(result) {
    const all = listAt(result.response, 'messages');
    if (all.length > 0) return all;
    const steps = listAt(result, 'steps');
    if (steps.length > 0) return firstOf(result, 'responseMessages') ?? steps.map(messageOf);
    return 'toolCalls' in result && !result.role ? messageOf(result) : undefined;
  },
};

function invocation(part: JsonObject): Piece[] {
  const state = nameIn(part, 'state') ?? '';
  const failed = state === 'output-error' || state === 'output-denied';
  const isDone = state === 'result' || state.startsWith('output-');
  const value =
    firstOf(part, 'errorText', 'output', 'result') ?? (failed ? state : isDone ? '' : undefined);
  const isApproval = state.startsWith('approval-') || child(part.approval, 'approved') === true;
  return [...answeredCall(part, value, failed), ...(isApproval ? APPROVAL : [])];
}

function messageOf(step: Json): JsonObject {
  const typed = (key: string, type: string) =>
    listAt(step, key).map((part) => (isObject(part) ? { ...part, type } : part));
  const said = [
    firstOf(step, 'text') ?? '',
    ...typed('toolCalls', 'tool-call'),
    ...typed('toolResults', 'tool-result'),
  ];
  return { role: 'assistant', content: firstOf(step, 'content') ?? said };
}
