import { isList, isObject } from '../../../base/data/json';
import { firstOf, nameIn } from '../fields';
import { callIn, type Dialect } from './item';

const CLASS = /^(human|ai|system|tool|function|chat)(?:message(?:chunk)?)?$/i;

export const langchain: Dialect = {
  part: (part, type) =>
    /^(?:server_tool_call|invalid_tool_call|tool_call_chunk)$/.test(type)
      ? callIn(part)
      : undefined,
  message(message) {
    const { id, type, kwargs, data } = message;
    if (message.role) return undefined;
    const name = message.lc && isList(id) ? id.at(-1) : type;
    const role = typeof name === 'string' ? CLASS.exec(name)?.[1] : undefined;
    if (!role) return undefined;
    const fields = [kwargs, data].find(isObject) ?? message;
    // A tool's definition or a span may have such a type too.
    return 'content' in fields ? { ...fields, role: nameIn(fields, 'role') ?? role } : undefined;
  },
  reply({ generations }) {
    const [first] = isList(generations) ? generations.flat() : [];
    return firstOf(first, 'message', 'text');
  },
};
