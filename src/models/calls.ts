// Tool calls, in each shape that servers give them.

import { same } from '../base/data/diff';
import {
  asText,
  child,
  isList,
  isObject,
  type Json,
  parseJson,
  quoteLongIntegers,
} from '../base/data/json';
import type { RequestedCall } from './chat-model';
import { textOf } from './reasoning';
import { isTooDeep } from './reply-body';

const WRAPPERS = ['function', 'custom', 'function_call', 'functionCall', 'tool_call', 'toolUse'];
const PLACES = ['tool_calls', 'toolCalls', 'tool_call', 'function_call', 'functionCall'];
const ARGUMENTS = ['arguments', 'input', 'args', 'parameters'];
const CALL_TYPE = /^(?:function|(?:function|(?:custom_?)?tool)[_-]?(?:call|use))$/i;

/** A call's name and arguments as they were sent, whatever they are wrapped in. */
export function partsOfCall(call: Json): { id: string; name: string; args: Json | undefined } {
  const inner = WRAPPERS.map((key) => child(call, key)).find(isObject) ?? call;
  return {
    id: textOf(child(call, 'call_id') ?? child(call, 'id')),
    name: textOf(child(inner, 'name') ?? child(call, 'name')),
    args: ARGUMENTS.map((key) => child(inner, key)).find((value) => value !== undefined),
  };
}

export function readCall(call: Json): RequestedCall {
  const { id, name, args: given = null } = partsOfCall(call);
  const tool = name || 'unnamed';
  const args = typeof given === 'string' ? parseJson(given.trim() || '{}') : given;
  if (args !== null && (!isObject(args) || isTooDeep(args)))
    return { id, tool, args: {}, malformed: asText(given) };
  const isLong = typeof given === 'string' && quoteLongIntegers(given) !== given;
  return { id, tool, args: args ?? {}, ...(isLong && { written: given }) };
}

/** For the history, which must hold valid JSON whatever the model sent. */
export function writeArguments({ args, written }: RequestedCall): string {
  return written ?? JSON.stringify(args);
}

/** Whether a part of a message, or an item of a response, is a call. */
export function isCall(part: Json): boolean {
  return (
    CALL_TYPE.test(textOf(child(part, 'type'))) ||
    WRAPPERS.some((key) => isObject(child(part, key)))
  );
}

/** What stands for calls in a message, or in a piece of a streamed one, by the place where it stands. */
export function callsByPlace(message: Json | undefined): Json[][] {
  const at = (key: string) => {
    const value = child(message, key);
    const decoded = typeof value === 'string' && key !== 'content' ? parseJson(value) : value;
    return [decoded]
      .flat()
      .filter((one): one is Json => isObject(one) && Object.values(one).some(Boolean));
  };
  return [...PLACES.map(at), at('content').filter(isCall)];
}

/** Some servers give one call in two places, for older clients. */
export function distinct(places: readonly Json[][]): Json[] {
  const calls: Json[] = [];
  for (const place of places.filter(({ length }) => length > 0)) {
    const known = calls.map(readCall);
    const isKnown = ({ tool, args }: RequestedCall) =>
      known.some((call) => call.tool === tool && same(call.args, args));
    calls.push(...place.filter((call) => !isKnown(readCall(call))));
  }
  return calls;
}

/** Whether something stands where calls do, though it is no call in any known shape. */
export function hidesCalls(message: Json): boolean {
  const given = child(message, 'tool_calls');
  const entries = [(typeof given === 'string' && parseJson(given)) || given].flat();
  return entries.some((entry) =>
    isObject(entry)
      ? Object.keys(entry).length > 0 && !isCall(entry) && !partsOfCall(entry).name
      : Boolean(entry),
  );
}

export function callsIn(message: Json): RequestedCall[] {
  return distinct(callsByPlace(message)).map(readCall);
}

/** As `parseJson`, but arguments that came as an object become JSON text, in which a long integer is still a number. */
export function parseReply(text: string): Json | undefined {
  const body = parseJson(text);
  if (body === undefined || quoteLongIntegers(text) === text) return body;
  // Only this second reading tells a long integer from a text of digits.
  return argumentsAsText(body, JSON.parse(text));
}

function argumentsAsText(exact: Json, rounded: Json | undefined): Json {
  if (isList(exact)) return exact.map((item, at) => argumentsAsText(item, child(rounded, at)));
  if (!isObject(exact)) return exact;
  const entries = Object.entries(exact).map(([key, item]) => {
    const convert = ARGUMENTS.includes(key) && isObject(item) ? write : argumentsAsText;
    return [key, key === 'result' ? item : convert(item, child(rounded, key))];
  });
  return Object.fromEntries(entries);
}

function write(exact: Json, rounded: Json | undefined): string {
  if (isList(exact)) return `[${exact.map((item, at) => write(item, child(rounded, at)))}]`;
  if (!isObject(exact))
    return typeof exact === 'string' && typeof rounded === 'number' ? exact : JSON.stringify(exact);
  const entries = Object.entries(exact).map(
    ([key, item]) => `${JSON.stringify(key)}:${write(item, child(rounded, key))}`,
  );
  return `{${entries}}`;
}
