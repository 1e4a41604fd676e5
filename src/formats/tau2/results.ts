import { asText, child, isList, isObject, type Json, valueAt } from '../../base/data/json';
import { SetupError } from '../../base/text/setup-error';
import type { Recording, Recordings } from '../recording';
import { firstIssue, simulationFormat, taskFormat } from './format';
import { pairResults } from './messages';

const WHOLE_ENDINGS = ['user_stop', 'agent_stop'];

export function isResultsFile(data: Json): boolean {
  return (
    child(data, 'simulations') !== undefined ||
    (isObject(child(data, 'info')) && isList(child(data, 'tasks')))
  );
}

export function readResults(file: string, data: Json): Recordings {
  const info = (...path: string[]) => {
    const value = valueAt(data, ['info', ...path]);
    return typeof value === 'string' ? value : undefined;
  };
  const listed = child(data, 'simulations');
  const simulations = isList(listed) ? listed : [];
  const refuse = (cause: string) => new SetupError(`${file} ${cause}.`);
  if (info('agent_info', 'implementation')?.includes('solo')) {
    throw refuse(
      'is a solo-mode run, in which the agent works with no customer. Only conversations can be scored',
    );
  }
  const isFullDuplex = (one: Json) =>
    valueAt(one, ['ticks', 0]) && !child(child(one, 'messages'), 0);
  if (simulations.some(isFullDuplex)) {
    throw refuse(
      'is a full-duplex voice run, with ticks in place of messages. Only turn-by-turn runs can be scored',
    );
  }
  if (simulations.length === 0) {
    throw refuse(
      'holds no simulations. A run that is split into a simulations folder cannot be scored: save it as one file',
    );
  }

  const embedded = child(data, 'tasks');
  const tasks = new Map(
    (isList(embedded) ? embedded : []).map((task) => [asText(child(task, 'id') ?? ''), task]),
  );
  const system = info('environment_info', 'policy');
  const found: Recordings = {
    format: 'tau2',
    domain: info('environment_info', 'domain_name'),
    agent: info('agent_info', 'llm'),
    recordings: [],
    problems: [],
  };
  for (const [index, simulation] of simulations.entries()) {
    const parsed = simulationFormat.safeParse(simulation);
    if (!parsed.success) {
      found.problems.push(
        `${file}: simulations[${index}] is left out. ${firstIssue(parsed.error)}`,
      );
      continue;
    }
    const {
      id,
      task_id: task,
      trial,
      termination_reason: ending,
      messages,
      reward_info,
    } = parsed.data;
    const definition = tasks.has(task) ? taskFormat.safeParse(tasks.get(task)) : undefined;
    const paired = pairResults(messages ?? []);
    const recording: Recording = {
      id,
      task,
      trial,
      system,
      messages: paired.messages,
      problem: definition?.error
        ? `The task "${task}" cannot be read. ${firstIssue(definition.error)}`
        : paired.problem,
      cutOff: WHOLE_ENDINGS.includes(ending ?? '') ? undefined : (ending ?? 'no stated reason'),
      definition: definition?.data,
      reward: reward_info?.reward ?? undefined,
    };
    found.recordings.push(recording);
  }
  return found;
}
