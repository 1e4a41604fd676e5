import { readLog, told } from '../../support/logs';

export const system = (content) => ({ role: 'system', content });
export const user = (content) => ({ role: 'user', content });
export const agent = (content) => ({ role: 'assistant', content });
export const calls = (...all) => ({
  role: 'assistant',
  content: null,
  tool_calls: all.map(([id, name, args = {}]) => ({
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  })),
});
export const result = (id, content) => ({ role: 'tool', tool_call_id: id, content });
export const read = (content) => readLog(content).flatMap(told);

export const model = (input, output, more) => ({ kind: 'model', input, output, ...more });
export const tool = (name, args, output, more) => ({ kind: 'tool', name, args, output, ...more });

export const W1 = { id: 'W1' };
export const TALK = [
  system('Be kind.'),
  user('Cancel W1.'),
  calls(['c1', 'find', W1]),
  result('c1', 'open'),
  agent('Sure?'),
  user('Yes.'),
  calls(['c2', 'cancel', W1]),
  result('c2', 'locked'),
  calls(['c3', 'cancel', W1]),
  result('c3', 'done'),
  agent('Sure?'),
  user('Yes.'),
  agent('Done.'),
];
export const TOLD = [
  'system: Be kind.',
  'user: Cancel W1.',
  'find {"id":"W1"} gave open',
  'agent: Sure?',
  'user: Yes.',
  'cancel {"id":"W1"} failed locked',
  'cancel {"id":"W1"} gave done',
  'agent: Sure?',
  'user: Yes.',
  'agent: Done.',
];
/** A trace for each of the customer's turns. `sent` picks what of the history a request holds. */
export function stepsOf(talk, sent = (history) => history) {
  let turn = 0;
  return talk.flatMap((message, at) => {
    if (message.role === 'user') turn++;
    if (message.role !== 'assistant') return [];
    const trace = `t${turn}`;
    const runs = (message.tool_calls ?? []).map(({ id, function: call }) => {
      const { content } = talk.find((one, later) => later > at && one.tool_call_id === id);
      const failed = content === 'locked';
      return tool(call.name, JSON.parse(call.arguments), failed ? undefined : content, {
        callId: id,
        trace,
        failed,
      });
    });
    return [model(sent(talk.slice(0, at)), message, { trace, session: 'talk' }), ...runs];
  });
}
