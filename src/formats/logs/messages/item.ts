import { isObject, type Json, type JsonObject, withKeysInOrder } from '../../../base/data/json';
import { readCall } from '../../../models/calls';
import type { RequestedCall } from '../../../models/chat-model';
import { decoded, firstOf, isBrokenData, isEmpty, isRedacted, nameIn } from '../fields';
import { type Outcome, outcomeOf } from './outcome';

/** What a part of a message comes to, in any dialect. */
export type Piece =
  | { kind: 'text'; text: string }
  /** `result` stands in the call's own message, and `told` was found elsewhere. */
  | { kind: 'call'; call: RequestedCall; result?: Outcome; told?: Outcome }
  | { kind: 'result'; id: string; tool: string; result: Outcome }
  /** What follows was written after the results so far had come. */
  | { kind: 'step' }
  | { kind: 'definition'; definition: Json }
  /** `what` goes on from "Message 3 has". */
  | { kind: 'unread'; what: string };

/** A piece, with the role and the place of its message. */
export type Item = Piece & { by: 'system' | 'user' | 'agent'; index: number };
export type ItemOf<Kind extends Item['kind']> = Extract<Item, { kind: Kind }>;

/** How one provider or framework writes messages. Each answers undefined to what is not its own. */
export interface Dialect {
  part?(part: JsonObject, type: string): Piece[] | undefined;
  /** The plain message within a wrapper. */
  message?(message: JsonObject): JsonObject | undefined;
  /** The message or messages within a response. */
  reply?(response: JsonObject): Json | undefined;
}

/** The customer agreed, or was asked to, by a button. To pass over it would show a call without consent. */
export const APPROVAL = unread('an approval of a call outside the words of the conversation');
export const UNTRANSCRIBED = unread('audio with no transcript');

const WRAPPERS = ['tool_call', 'function', 'custom'];
const CALL_IDS = ['call_id', 'callId', 'toolCallId', 'toolUseId', 'tool_use_id', 'tool_call_id'];
const NAMES = ['name', 'toolName', 'tool_name', 'function_name', 'function', 'tool'];
const ARGUMENTS = [
  ...['arguments', 'args', 'input', 'parameters', 'params'],
  ...['input_parameters', 'inputParameters', 'tool_input', 'tool_args'],
];

const NO_ARGUMENTS = /meta|options|extra|output|result|error|approval|cache|caller|view/i;

export function unread(what: string): Piece[] {
  return [{ kind: 'unread', what }];
}

export function words(text: Json | undefined): Piece[] {
  if (typeof text !== 'string') return unread('a part whose words are not there');
  return isRedacted(text) ? unread('words that were redacted') : [{ kind: 'text', text }];
}

export function callIn(part: Json | undefined, outerId?: string): Piece[] {
  const id = outerId ?? nameIn(part, ...CALL_IDS, 'id');
  const inner = firstOf(part, ...WRAPPERS);
  if (isObject(inner)) return callIn({ name: nameIn(part, 'name') ?? null, ...inner }, id);
  const name = nameIn(part, ...NAMES);
  if (!name || isRedacted(name)) return unread('a call whose name cannot be found');
  const given = firstOf(part, ...ARGUMENTS);
  const isHidden =
    given === undefined &&
    Object.entries(part ?? {}).some(
      ([key, value]) => isObject(value) && !isEmpty(value) && !NO_ARGUMENTS.test(key),
    );
  const call = callOf(id ?? '', name, given);
  return [{ kind: 'call', call: isHidden ? { ...call, malformed: '' } : call }];
}

export function callOf(id: string, name: string, given: Json | undefined): RequestedCall {
  const call = readCall({ id, name, arguments: given ?? null });
  if (call.malformed === undefined || isRedacted(given)) return call;
  const input = decoded(given) ?? null;
  if (isBrokenData(input)) return call;
  // A tool may take one bare value.
  return readCall({ id, name, arguments: isObject(input) ? input : { input } });
}

export function resultIn(part: Json | undefined, value: Json | undefined, failed = false): Piece[] {
  const id = nameIn(part, ...CALL_IDS, 'id') ?? '';
  const tool = nameIn(part, ...NAMES) ?? '';
  return [{ kind: 'result', id, tool, result: outcomeOf(value, failed || isMarked(part)) }];
}

/** A call that holds its own result, if it has come to one. */
export function answeredCall(part: Json, value: Json | undefined, failed = false): Piece[] {
  if (value === undefined && !failed) return callIn(part);
  const result = outcomeOf(value, failed || isMarked(part));
  return callIn(part).map((piece) => (piece.kind === 'call' ? { ...piece, result } : piece));
}

function isMarked(part: Json | undefined): boolean {
  const marks = isObject(part) ? [part.is_error, part.isError, part.error, part.exception] : [];
  return (
    marks.some((mark) => !isEmpty(mark)) || /^(?:error|failed)$/i.test(nameIn(part, 'status') ?? '')
  );
}

/** The same for two calls of one tool with the same arguments, in any order. */
export function signatureOf({ tool, args }: RequestedCall): string {
  return `${tool} ${JSON.stringify(args, withKeysInOrder)}`;
}
