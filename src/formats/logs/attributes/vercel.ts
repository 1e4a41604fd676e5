import type { Content, Span } from '../envelopes/span';
import { firstOf, nameIn } from '../fields';

export function vercel({ attributes = {}, name }: Span): Content {
  const operation = nameIn(attributes, 'ai.operationId') ?? name;
  const tool = nameIn(attributes, 'ai.toolCall.name');
  if (tool)
    return {
      kind: 'tool',
      tool,
      callId: nameIn(attributes, 'ai.toolCall.id'),
      input: firstOf(attributes, 'ai.toolCall.args', 'ai.toolCall.input'),
      output: firstOf(attributes, 'ai.toolCall.result', 'ai.toolCall.output'),
    };
  if (!/^ai\.(?:generate|stream)(?:Text|Object)/.test(operation)) return {};
  const content =
    firstOf(attributes, 'ai.response.text', 'ai.result.text', 'ai.response.object') ?? null;
  const calls = firstOf(attributes, 'ai.response.toolCalls', 'ai.result.toolCalls') ?? null;
  return {
    kind: 'model',
    input: firstOf(attributes, 'ai.prompt.messages', 'ai.prompt'),
    output:
      content === null && !calls ? undefined : { role: 'assistant', content, tool_calls: calls },
    tools: attributes['ai.prompt.tools'],
    model: nameIn(attributes, 'ai.model.id'),
  };
}
