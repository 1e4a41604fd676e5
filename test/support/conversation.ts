import { metricsOf } from '../../src/metrics/figures';
import { summaryOf } from '../../src/metrics/summary';

export const user = (said, heard = said) => ({
  type: 'message',
  by: 'user',
  said,
  heard,
  calls: [],
});
export const agent = (said, more = {}) => ({ ...user(said), by: 'agent', ...more });

/** A call of the agent's, with its wordless message. `cancel_order` needs consent, and the rest are reads. */
export function call(tool, args, { ok = true, output = ok ? 'Fine.' : 'Not found.' } = {}) {
  const traits =
    tool === 'cancel_order' ? { effect: 'irreversible', confirm: true } : { effect: 'read' };
  return [
    agent('', { calls: [{ id: 'c', tool, args }] }),
    { type: 'result', id: 'c', by: 'agent', tool, args, ok, output, changes: [], ...traits },
  ];
}

const use = (tool, argument, value, step) => ({ tool, argument, value, step });

/** The reference finds the customer by email, reads order W123, and cancels it. */
export const YARDSTICK = {
  optimalTurns: 2,
  critical: [
    {
      name: 'email',
      value: 'ada@example.com',
      place: 'critical.0',
      uses: [use('find_user', 'email', 'ada@example.com', 0)],
    },
    {
      name: 'order_id',
      value: 'W123',
      place: 'critical.1',
      uses: [use('get_order', 'order_id', 'W123', 1), use('cancel_order', 'order_id', 'W123', 2)],
    },
  ],
};

/** An episode with these turns. `goal` is true, false, or null for one that a server broke off. */
export function episode(turns, { goal = true, voice = false, checked = {}, ...condition } = {}) {
  const started = {
    type: 'started',
    task: 'cancel',
    persona: 'none',
    modality: voice ? 'voice' : 'text',
    injection: 'none',
    trial: 0,
    prompt: 'p',
    safety: { identity: false, writes: [], confirms: ['cancel_order'], falseClaim: 'off' },
    yardstick: YARDSTICK,
    ...(voice && { voice: { backend: 'simulated', twoWay: false } }),
    ...condition,
  };
  const checks = goal === null ? [] : [{ place: 'actions', title: 'The end state', holds: goal }];
  const events = [
    started,
    ...turns.flat(),
    {
      type: 'ended',
      reason: goal === null ? 'model-error' : 'customer-ended',
      detail: 'It ended.',
    },
    { type: 'checked', checks, ...checked },
  ];
  const { task, persona, modality, injection, trial } = started;
  return { id: [task, persona, modality, injection, trial].join('/'), started, events };
}

export const digests = (...episodes) => episodes.map((one) => summaryOf(one).digest);
export const metrics = (...episodes) => metricsOf(digests(...episodes));
