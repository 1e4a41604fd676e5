import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { ROOT, workspace } from './workspace';

const template = (name) =>
  JSON.parse(readFileSync(join(ROOT, 'templates', name, 'data.json'), 'utf8'));
const json = (value) => Buffer.from(JSON.stringify(value));

export const RETAIL = template('retail');
export const TELECOM = template('telecom');

const [pending] = Object.values(RETAIL.orders).filter(({ status }) => status === 'pending');
export const CANCEL = {
  name: 'cancel_pending_order',
  arguments: { order_id: pending.order_id, reason: 'no longer needed' },
};
export const LOOK = { name: 'get_order_details', arguments: { order_id: pending.order_id } };

/** A data folder laid out as tau2-bench's, filled with the templates' own data. */
export function dataFolder({ retail = [], telecom = [], splits = {} } = {}) {
  return workspace({
    'retail/db.json': json(RETAIL),
    'retail/policy.md': 'Be fair.',
    'retail/tasks.json': json(retail),
    'retail/split_tasks.json': json(splits),
    'telecom/db.toml': Buffer.from(stringify(TELECOM.agent)),
    'telecom/user_db.toml': Buffer.from(stringify(TELECOM.user)),
    'telecom/main_policy.md': 'Main.\n',
    'telecom/tech_support_manual.md': 'Manual.\n',
    'telecom/tech_support_workflow.md': 'Workflow.\n',
    'telecom/tasks.json': json(telecom),
  });
}

export function task(criteria, more = {}) {
  return {
    id: 't',
    user_scenario: { instructions: 'You want help.' },
    evaluation_criteria: criteria,
    ...more,
  };
}

/** Messages from moves: a text is the agent's words, and a call is followed by its result. */
export function messagesOf(...moves) {
  return moves.flatMap((move, index) => {
    if (typeof move === 'string') return { role: 'assistant', content: move };
    if (move.role) return move;
    const { error = false, ...call } = move;
    const id = `c${index}`;
    return [
      { role: call.requestor ?? 'assistant', content: null, tool_calls: [{ id, ...call }] },
      { role: 'tool', id, content: '{}', error },
    ];
  });
}

export function results(definition, simulation, domain = 'retail') {
  return {
    info: {
      agent_info: { implementation: 'llm_agent' },
      environment_info: { domain_name: domain, policy: 'Be fair.' },
    },
    tasks: [definition],
    simulations: [
      { id: 's', task_id: 't', trial: 0, termination_reason: 'user_stop', ...simulation },
    ],
  };
}
