// A conversation that stands in one value: its messages, or a request with its response.
import { child, isList, isObject, type Json } from '../../base/data/json';
import type { Recording } from '../recording';
import { conversationIn, decoded, firstOf, listAt, nameIn } from './fields';
import {
  askedIn,
  definitionsIn,
  mayHoldCalls,
  messagesIn,
  offered,
  promptIn,
  replyIn,
} from './messages/bodies';
import { isMessage, itemsOf, listsCalls } from './messages/read';
import { isoOf, timeOf } from './times';
import { transcriptOf } from './transcript';

const REQUESTS = ['body', 'request', 'modelInput', 'request_body', 'requestBody', 'inputs'];
const RESPONSES = [
  'response',
  'modelOutput',
  'response_body',
  'responseBody',
  'outputs',
  'completion',
];

export interface Log {
  value: Json;
  request: Json | undefined;
  asked: readonly Json[];
  response: Json | undefined;
}

export function logIn(value: Json): Log | undefined {
  const bodyIn = (one: Json | undefined) =>
    decoded(firstOf(one, 'body', 'inputBodyJson', 'outputBodyJson') ?? one);
  const wrapped = firstOf(value, ...REQUESTS, 'input');
  const own =
    firstOf(value, 'messages', 'traj') ||
    isList(wrapped) ||
    (typeof wrapped === 'string' && 'input' in (value as object) && !/^\s*[[{]/.test(wrapped));
  const request = own || !wrapped ? value : bodyIn(wrapped);
  const response = bodyIn(
    firstOf(value, ...RESPONSES, 'output') ??
      (child(value, 'choices') ? value : undefined) ??
      [child(value, 'result')].find(isObject),
  );
  // With no list of messages, only a model's name or a reply shows that a text is a prompt.
  const isPrompt = response !== undefined || nameIn(request, 'model');
  const asked =
    messagesIn(request) ?? (isPrompt && !isMessage(value) ? askedIn(request) : undefined);
  return asked && { value, request, asked, response };
}

/** What joins a request to the others of its conversation. */
export function linksOf(log: Log): string[] {
  const { value, request, response } = log;
  const id = conversationIdOf(log);
  const own = child(response, 'object') === 'response' ? nameIn(response, 'id') : undefined;
  const responses = [own, nameIn(request, 'previous_response_id')].flatMap((one) =>
    one ? `response ${one}` : [],
  );
  const { task, trial } = fieldsOf(value);
  return id ? [`request ${id} ${task} ${trial}`, ...responses] : responses;
}

export function conversationIdOf({ value, request }: Log): string | undefined {
  return conversationIn(value) ?? conversationIn(request) ?? nameIn(request, 'conversation');
}

function fieldsOf(value: Json) {
  const field = (...names: string[]) =>
    nameIn(value, ...names) ?? nameIn(child(value, 'metadata'), ...names);
  const trial = Number(field('trial'));
  return {
    field,
    task: field('task', 'task_id') ?? null,
    trial: Number.isFinite(trial) ? trial : 0,
  };
}

/** All of a recording but what was said. */
export function headOf(log: Log, fallbackId: string) {
  const { value, request, response } = log;
  const { field, task, trial } = fieldsOf(value);
  const ofBench = task !== null && child(value, 'traj') ? `task-${task}-trial-${trial}` : undefined;
  const id = field('id', 'conversation_id', 'custom_id') ?? conversationIdOf(log) ?? ofBench;
  const reward = child(value, 'reward');
  const isCut = nameIn(request, 'previous_response_id');
  return {
    id: id ?? fallbackId,
    task,
    trial,
    agent: [value, request, child(request, 'model'), response]
      .map((one) => nameIn(one, 'model', 'modelId', 'model_id'))
      .find(Boolean),
    at: isoOf(startOf(value, response)),
    reward: typeof reward === 'number' ? reward : undefined,
    problem: isCut && `It goes on from the response ${isCut}, which is not in the log.`,
  } satisfies Partial<Recording>;
}

function startOf(value: Json, response: Json | undefined): number | undefined {
  const keys = [
    'timestamp',
    'created_at',
    'createdAt',
    'created',
    'start_time',
    'startTime',
    'time',
    'ts',
  ];
  const first = listAt(value, 'messages')[0];
  return timeOf(firstOf(value, ...keys) ?? firstOf(response, ...keys) ?? firstOf(first, ...keys));
}

export function recordingOfLog(log: Log, fallbackId: string, place: string): Recording {
  const { request, asked } = log;
  const items = [...promptIn(request), ...itemsOf([...asked, ...replyOf(log)])];
  const tools = offered(definitionsIn(request) ?? definitionsIn(log.value), items);
  const recording: Recording = Object.assign(
    headOf(log, fallbackId),
    { place, tools },
    transcriptOf(items),
  );
  const isApart = !items.some(({ kind }) => kind === 'call') && listsCalls(log.value);
  if (isApart)
    recording.problem ??= 'Its calls stand apart from its messages, so their order is not known.';
  return recording;
}

export function replyOf({ asked, response }: Log): readonly Json[] {
  const reply = replyIn(response);
  if (!reply) return mayHoldCalls(response) ? [{ type: 'a response of an unknown form' }] : [];
  // A graph's output is its whole state, which begins with its input.
  const [first, start] = [asked, reply].map((list) => itemsOf(list.slice(0, 1))[0]);
  const isState =
    start?.kind === 'text' &&
    first?.kind === 'text' &&
    start.by !== 'agent' &&
    start.text === first.text;
  return isState ? reply.slice(asked.length) : reply;
}
