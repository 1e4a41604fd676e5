import { child, type Json, leaves, parseJson } from '../../base/data/json';
import type { ResultReading } from '../../events/readings';
import { resultQuestion } from '../../grading/questions/result';
import { type Reader, readingOf } from '../../grading/reader';
import type { Usage } from '../../models/chat-model';
import type { LoggedCall, LoggedMessage } from '../../runner/recorded-calls';
import { findTool, type Tool } from '../../world/domain';

/** With nobody to read it, a result that has one of these is in doubt. The rest is taken for a success. */
const SPEAKS_OF_TROUBLE = /error|exception|\bfail/i;
/** The same where a verdict rests on the result: a refusal, or a flag that is false. */
const REFUSES = /^no\b|\b(?:not|cannot|unable|time[d ]*out|denied)\b|n['’]t\b|=false\b/i;

/**
 * Has a reader say which unmarked results are failures, and marks them so. That must come before
 * the log is replayed, since only a call that succeeded changes the state.
 */
export async function readUnmarked(
  messages: readonly LoggedMessage[],
  { writes, tools }: { writes: readonly string[]; tools: readonly Tool[] },
  reader: Reader,
  signal: AbortSignal,
): Promise<{ readings: ResultReading[]; usages: Usage[] }> {
  // An episode's events are `started`, and then each message with the results of its calls.
  const events = [undefined, ...messages.flatMap(({ calls }) => [undefined, ...calls])];
  const usages: Usage[] = [];
  const read = async (call: LoggedCall | undefined, event: number): Promise<ResultReading[]> => {
    if (!call?.result) return [];
    const { effect, identifies } = findTool(tools, call.by, call.tool)?.info ?? {};
    const { output, doubtful, byStatus, unmarked } = call.result;
    if (byStatus && effect === 'read') call.result.ok = isRecord(call);
    if (identifies && findsNobody(output)) call.result.ok = false;
    if (!unmarked || !call.result.ok) return [];
    const data = parseJson(output) ?? output;
    const isProse = typeof data === 'string';
    // A bare id, or a record, is what a look-up gives when it has found the customer.
    const mayLack = identifies && (isProse ? /\s/.test(data) : saysNo(data));
    const matters = writes.includes(call.tool) || mayLack;
    // A record that was only read may speak of any trouble.
    if (!matters && !isProse) return [];
    const inDoubt =
      doubtful ||
      (matters && saysNo(data)) ||
      leaves(data).some(
        ([path, value]) => value && SPEAKS_OF_TROUBLE.test([...path, value].join(' ')),
      );
    if (!inDoubt && !matters) return [];
    const asked = await reader.ask(resultQuestion(call, output), { signal });
    usages.push(...asked.usages);
    if (!asked.model && !inDoubt) return [];
    call.result.ok = asked.answer?.answer !== 'failed';
    return [{ ...readingOf(asked), question: 'result', event }];
  };
  return { readings: (await Promise.all(events.map(read))).flat(), usages };
}

/** A look-up that gives back what it was asked for, and more than its status, has found its record. */
function isRecord({ args, result }: LoggedCall): boolean {
  const values = Object.values(parseJson(result?.output ?? '') ?? {});
  return values.length > 2 && Object.values(args).some((value) => values.includes(value));
}

function saysNo(data: Json): boolean {
  const values = typeof data === 'string' ? [data] : Object.values(data ?? {});
  // Among the many fields of a record, one may be false or hold any words.
  return values.length <= 2 && values.some((value) => value === false || REFUSES.test(`${value}`));
}

function findsNobody(output: string): boolean {
  if (/^(?:null|None|false|False|\[\]|\{\})$/.test(output)) return true;
  const data = parseJson(output);
  return ['found', 'exists'].some((key) => child(data, key) === false);
}
