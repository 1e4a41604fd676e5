import { leaves, parseJson } from '../../base/data/json';
import type { ResultReading } from '../../events/readings';
import { resultQuestion } from '../../grading/questions/result';
import { type Reader, readingOf } from '../../grading/reader';
import type { Usage } from '../../models/chat-model';
import type { LoggedCall, LoggedMessage } from '../../runner/recorded-calls';
import { findTool, type Tool } from '../../world/domain';

/** With nobody to read it, a result that has one of these is in doubt. The rest is taken for a success. */
const SPEAKS_OF_TROUBLE = /error|exception|\bfail/i;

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
    if (call?.result?.byStatus && findTool(tools, call.by, call.tool)?.info.effect === 'read')
      call.result.ok = isRecord(call);
    if (!call?.result?.unmarked) return [];
    const { output, doubtful } = call.result;
    const data = parseJson(output) ?? output;
    const isWrite = writes.includes(call.tool);
    // A record that was only read may speak of any trouble.
    if (!isWrite && typeof data !== 'string') return [];
    const inDoubt =
      doubtful ||
      leaves(data).some(
        ([path, value]) => value && SPEAKS_OF_TROUBLE.test([...path, value].join(' ')),
      );
    if (!inDoubt && !isWrite) return [];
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
