import { memoize } from '../base/data/memoize';
import { secrets } from '../base/text/secrets';
import { excerpt, sentence } from '../base/text/wording';
import { type ChatReply, type ChatRequest, ModelError, RETRY, type Recovery } from './chat-model';
import { describeModel, type Endpoint } from './endpoints';
import { withoutReasoning } from './reasoning';

/** The reasons that mean complete. Those that mean cut are too many to list. */
export const COMPLETE =
  /^(?:|stop|stop_?sequence|end|end_?turn|eo[stm](?:_?token|_reached)?|end_?of_?(?:text|turn|sequence)|completed?|tool_?(?:calls?|use)|function_?call)$/i;
const VISIBLE = /[^\s\p{Cc}\p{Default_Ignorable_Code_Point}]/u;

/** The tags and tokens with which chat templates open a call. */
const CALL_MARK =
  /(?:[<[◁]|```)[|｜]?(?:\w{1,20}[:｜]|start_)?(?:(?:tool|function)[_▁ -]?(?:calls?|use|request|code)|function(?=[=>\s])|invoke(?=\s)|python_(?:tag|start)|start_action|action_start)[^\s>\]▷]{0,80}[>\]▷]?|\bfunctools(?=\[)|\bto=functions\./giu;

const patternsFor = memoize((tools: ChatRequest['tools']) => {
  const names = `(?:${tools.map(({ name }) => name.replace(/\W/g, '\\$&')).join('|')})`;
  const opensCall = new RegExp(
    String.raw`\s*(?:[{[<]|name=|call:|(?:print\()?[\w.-]+\s*[{[(<]|${names}\b|$)`,
    'y',
  );
  // Llama and others write a call with no mark: as JSON, as Python, or as a tag of the tool's name.
  const asJson = new RegExp(
    String.raw`["'](?:\w*name|tool|function|action)["']\s*:\s*["']${names}["']`,
  );
  const asCode = new RegExp(
    String.raw`^(?:\[|>>>|Action: ?)?${names}(?:\((?:\w+\s*=.*|\{.*)?\)\]?$|\s*(?:\{\s*["'}]|Action Input:))|<(?:${names}|\w+ name=["']${names}["'])>\s*[<{]`,
    'ms',
  );
  return { opensCall, asJson, asCode };
});

/** The one check that every reply passes before it is graded or cached. It gives what the other side may hear. */
export function demandWhole(
  received: ChatReply,
  { messages, tools, maySayNothing }: ChatRequest,
  endpoint: Endpoint,
): ChatReply {
  const { finish = '', ...reply } = secrets.hide(received);
  const speech = withoutReasoning(reply.text);
  const text = VISIBLE.test(speech) ? speech : '';
  const isEmpty = !text && reply.calls.length === 0 && !reply.made?.length;
  // Words take tokens, so a count of none is no count.
  const usage =
    !isEmpty && reply.usage.input !== 0 && reply.usage.output === 0
      ? { ...reply.usage, output: undefined }
      : reply.usage;
  const refusal = (problem: string, recovery?: Recovery) => {
    const message = sentence(`${describeModel(endpoint)} ${problem}`);
    // The user's own agent may have acted already, so it is not asked again.
    return new ModelError(message, endpoint.own ? undefined : recovery, usage);
  };

  if (!COMPLETE.test(finish.trim())) {
    const problem = /length|tokens|context_window/i.test(finish)
      ? `cut its reply short (${excerpt(finish)}). Raise the model's token limit or context size`
      : `did not finish its reply: ${excerpt(finish)}`;
    throw refusal(problem, RETRY);
  }
  // Claude often answers beside a call, and then has nothing to add to its result.
  const last = messages.findLast(({ role }) => role !== 'tool');
  const hasAnswered = endpoint.api === 'anthropic' && last?.role === 'assistant' && last.text;
  if (isEmpty && !maySayNothing && !hasAnswered)
    throw refusal('gave an empty reply: no call, and no text outside its reasoning', RETRY);
  if (holdsCallMarkup(text, tools))
    throw refusal(
      `left a tool call in its text, so its server has no tool parser for it: ${excerpt(text)}. Start llama-server with --jinja, or vLLM with --enable-auto-tool-choice and a --tool-call-parser`,
    );
  return { ...reply, text, usage };
}

/** Whether a text holds a call that its server should have parsed. To speak of a tag or a tool is not to call it. */
export function holdsCallMarkup(text: string, tools: ChatRequest['tools']): boolean {
  if (tools.length === 0) return false;
  const { opensCall, asJson, asCode } = patternsFor(tools);
  for (const { 0: mark, index } of text.matchAll(CALL_MARK)) {
    opensCall.lastIndex = index + mark.length;
    if (opensCall.test(text)) return true;
  }
  const hasArguments = /["'](?:arguments|parameters|args|input|action_input)["']\s*:/.test(text);
  return (hasArguments && asJson.test(text)) || asCode.test(text);
}
