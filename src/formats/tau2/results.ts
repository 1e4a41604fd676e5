import { asText, child, isList, isObject, type Json, valueAt } from '../../base/data/json';
import type { LoggedCall, LoggedMessage } from '../../runner/recorded-calls';
import type { Side } from '../../world/domain';
import type { Recording } from '../recording';
import {
  firstIssue,
  simulationFormat,
  type Tau2Message,
  type Tau2Simulation,
  type Tau2Task,
  taskFormat,
} from './format';

const WHOLE_ENDINGS = ['user_stop', 'agent_stop'];

export function isResultsFile(data: Json): boolean {
  return (
    child(data, 'simulations') !== undefined ||
    (isObject(child(data, 'info')) && isList(child(data, 'tasks')))
  );
}

/** A text stands for what cannot be scored. */
export function readResults(file: string, data: Json): (Recording | string)[] {
  const info = (...path: string[]) => {
    const value = valueAt(data, ['info', ...path]);
    return typeof value === 'string' ? value : undefined;
  };
  const listAt = (key: string) => {
    const value = child(data, key);
    return isList(value) ? value : [];
  };
  const simulations = listAt('simulations');
  const isFullDuplex = (one: Json) => valueAt(one, ['ticks', 0]) && !valueAt(one, ['messages', 0]);
  if (info('agent_info', 'implementation')?.includes('solo'))
    return [
      `${file} is a solo-mode run, in which the agent works with no customer. Only conversations can be scored.`,
    ];
  if (simulations.some(isFullDuplex))
    return [
      `${file} is a full-duplex voice run, with ticks in place of messages. Only turn-by-turn runs can be scored.`,
    ];
  if (simulations.length === 0)
    return [
      `${file} holds no simulations. A run that is split into a simulations folder cannot be scored: save it as one file.`,
    ];

  const tasks = new Map(listAt('tasks').map((task) => [asText(child(task, 'id') ?? ''), task]));
  const system = info('environment_info', 'policy');
  const agent = info('agent_info', 'llm');
  const tau2 = { domain: info('environment_info', 'domain_name') };
  return simulations.map((simulation, index) => {
    const place = `${file}: simulations[${index}]`;
    const { data: one, error } = simulationFormat.safeParse(simulation);
    if (!one) return `${place} is left out. ${firstIssue(error)}`;
    return { ...recordingOf(one, tasks.get(one.task_id)), system, place, agent, tau2 };
  });
}

function recordingOf(simulation: Tau2Simulation, embeddedTask: Json | undefined): Recording {
  const { id, task_id: task, trial, termination_reason: ending } = simulation;
  const definition = embeddedTask === undefined ? undefined : taskFormat.safeParse(embeddedTask);
  const { messages, problem } = pairResults(simulation.messages ?? []);
  return {
    id,
    task,
    trial,
    messages,
    problem: definition?.error
      ? `The task "${task}" cannot be read. ${firstIssue(definition.error)}`
      : problem,
    cutOff: WHOLE_ENDINGS.includes(ending ?? '') ? undefined : (ending ?? 'no stated reason'),
    definition: definition?.data,
    reward: simulation.reward_info?.reward ?? undefined,
  };
}

/** The messages with which a task begins, if it does so part-way through a conversation. */
export function historyOf(task: Tau2Task): LoggedMessage[] {
  return pairResults(task.initial_state?.message_history ?? []).messages;
}

/** Each call's result must follow it directly and in order, or tau2-bench refuses to grade. */
function pairResults(all: readonly Tau2Message[]): Pick<Recording, 'messages' | 'problem'> {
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

function sideOf(requestor: 'assistant' | 'user' | null | undefined): Side {
  return requestor === 'user' ? 'user' : 'agent';
}
