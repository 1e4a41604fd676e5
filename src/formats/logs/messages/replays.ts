// Some frameworks tell the model of results, and of other agents' work, in the user's role.
import type { Item } from './item';
import { outcomeOf } from './outcome';

/** smolagents and ReAct, tau-bench, and Hermes's template. */
const RESULT = /^(?:Call id: (\S+)\n)?(?:Observation:|API output:|<tool_response>|(?=Error:\n))\s*/;
const WRITTEN_CALL = /^(?:Calling tools:|Action:|<tool_call>)/m;
/** Google's ADK, after a hand-over, and smolagents, after a plan. */
const FRAMEWORK = /^(?:For context:\s*(?:$|\[[^\]]+\] )|Now proceed and carry out this plan\.$)/;

/** OpenAI's Agents SDK, after a hand-over. */
const RETOLD = 'For context, here is the conversation so far';

/** Makes results of those that are replayed as the user's words, and drops what else no customer said. */
export function withoutReplays(items: readonly Item[]): Item[] {
  const kept: Item[] = [];
  let dropped: number | undefined;
  for (const item of items) {
    if (item.kind === 'text' && item.by === 'agent' && item.text.startsWith(RETOLD)) continue;
    if (item.kind !== 'text' || item.by !== 'user') {
      kept.push(item);
      continue;
    }
    if (FRAMEWORK.test(item.text)) dropped = item.index;
    if (dropped === item.index) continue;
    const last = kept.at(-1);
    const found = RESULT.exec(item.text);
    const isWritten =
      found && last?.kind === 'text' && last.by === 'agent' && WRITTEN_CALL.test(last.text);
    if (found && (isWritten || (last?.kind === 'call' && !last.result))) {
      if (isWritten) kept.pop();
      const result = outcomeOf(
        item.text.slice(found[0].length).replace('</tool_response>', '').trim(),
      );
      kept.push({
        kind: 'result',
        id: found[1] ?? '',
        tool: '',
        result,
        by: 'agent',
        index: item.index,
      });
    } else kept.push(item);
  }
  return kept;
}
