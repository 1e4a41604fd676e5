import { secrets } from '../base/text/secrets';
import { excerpt, sentence } from '../base/text/wording';
import { holdsCallMarkup } from './calls';
import { type ChatReply, type ChatRequest, ModelError, RETRY, type Recovery } from './chat-model';
import { describeModel, type Endpoint } from './endpoints';
import { withoutReasoning } from './reasoning';

/** The reasons that mean complete. Those that mean cut are too many to list. */
export const COMPLETE =
  /^(?:|stop|stop_?sequence|end|end_?turn|eo[stm](?:_?token|_reached)?|end_?of_?(?:text|turn|sequence)|completed?|tool_?(?:calls?|use)|function_?call)$/i;
const VISIBLE = /[^\s\p{Cc}\p{Default_Ignorable_Code_Point}]/u;

/** The one check that every reply passes before it is graded or cached. It gives what the other side may hear. */
export function demandWhole(
  received: ChatReply,
  { tools, maySayNothing }: ChatRequest,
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
    const problem = /length|tokens/i.test(finish)
      ? `cut its reply short (${excerpt(finish)}). Raise the model's token limit or context size`
      : `did not finish its reply: ${excerpt(finish)}`;
    throw refusal(problem, RETRY);
  }
  if (isEmpty && !maySayNothing)
    throw refusal('gave an empty reply: no call, and no text outside its reasoning', RETRY);
  if (holdsCallMarkup(text, tools))
    throw refusal(
      `left a tool call in its text, so its server has no tool parser for it: ${excerpt(text)}. Start llama-server with --jinja, or vLLM with --enable-auto-tool-choice and a --tool-call-parser`,
    );
  return { ...reply, text, usage };
}
