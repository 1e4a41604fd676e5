import { child } from '../../../base/data/json';
import { firstOf, nameIn } from '../fields';
import { timeOf } from '../times';
import type { Envelope, Kind } from './span';

const KINDS = new Map<string | undefined, Kind>([
  ['generation', 'model'],
  ['response', 'model'],
  ['function', 'tool'],
  ['handoff', 'handoff'],
  ['agent', 'agent'],
  ['guardrail', 'check'],
]);

export const openaiAgents: Envelope = (item) => {
  const id = nameIn(item, 'id') ?? '';
  if (item.object === 'trace')
    return [{ trace: id, id, name: '', conversation: nameIn(item, 'group_id') }];
  if (item.object !== 'trace.span') return undefined;
  const { span_data: data, error } = item;
  const type = nameIn(data, 'type');
  return [
    {
      trace: nameIn(item, 'trace_id'),
      id,
      parent: nameIn(item, 'parent_id'),
      name: nameIn(data, 'name', 'to_agent') ?? type ?? '',
      start: timeOf(item.started_at),
      end: timeOf(item.ended_at),
      error: error
        ? (nameIn(child(error, 'data'), 'error') ?? nameIn(error, 'message') ?? '')
        : undefined,
      content: {
        kind: KINDS.get(type) ?? 'other',
        input: firstOf(data, 'input', '_input'),
        output: firstOf(data, 'output', 'response', '_response'),
        model: nameIn(data, 'model'),
      },
    },
  ];
};
