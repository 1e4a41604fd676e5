// Chat Completions, and the items of the Responses API.
import { child, isList, type Json, type JsonObject } from '../../../base/data/json';
import { firstOf, listAt, nameIn } from '../fields';
import { APPROVAL, answeredCall, callIn, type Dialect, resultIn, words } from './item';

export const openai: Dialect = {
  part(part, type) {
    if (/^(?:(?:in|out)put_text|refusal)$/.test(type))
      return words(firstOf(part, 'text', 'refusal'));
    if (/^(?:function|function_call|custom|custom_tool_call)$/.test(type)) return callIn(part);
    if (/_call_(?:output|result)$|^function_result$/.test(type))
      return resultIn(part, firstOf(part, 'output', 'result'));
    if (/^(?:mcp_list_tools|compaction|mcp_approval_request)$/.test(type)) return [];
    if (type === 'mcp_approval_response') return part.approve ? APPROVAL : [];
    if (type === 'mcp_call' || type === 'hosted_tool_call')
      return answeredCall(part, firstOf(part, 'error', 'output'), part.status === 'failed');
    return type !== 'tool_call' && /^\w+_call$/.test(type) && !part.name
      ? hosted(part, type)
      : undefined;
  },
  reply(response) {
    const [choice] = listAt(response, 'choices');
    if (choice) return firstOf(choice, 'message', 'text');
    return isList(response.output) ? response.output : child(response, 'output_text');
  },
};

/** A built-in tool has no name but its item's type. One with a `call_id` is answered by a later item. */
function hosted(part: JsonObject, type: string) {
  const { queries, code } = part;
  const input: Json =
    firstOf(part, 'action', 'operation') ?? (queries ? { queries } : code ? { code } : {});
  const call = {
    id: nameIn(part, 'call_id', 'id') ?? '',
    name: type.slice(0, -'_call'.length),
    input,
  };
  if (part.call_id) return callIn(call);
  return answeredCall(call, firstOf(part, 'results', 'outputs') ?? '', part.status === 'failed');
}
