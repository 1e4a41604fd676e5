import type { ResultReading } from '../events/readings';
import { resultQuestion } from '../grading/questions/result';
import { type AskOptions, type Reader, readingOf } from '../grading/reader';
import type { Usage } from '../models/chat-model';
import type { LoggedCall, LoggedMessage } from './recording';

/** With nobody to read it, prose that has one of these is in doubt. The rest is taken for a success. */
const SPEAKS_OF_TROUBLE =
  /error|exception|\bfail|\b(?:unable|cannot|could not|denied|timed out)\b/i;

/**
 * Has a reader say which results in prose are failures, and marks them so. That must come before
 * the log is replayed, since only a call that succeeded changes the state.
 */
export async function readResults(
  messages: readonly LoggedMessage[],
  writes: readonly string[],
  reader: Reader,
  options: AskOptions,
): Promise<{ readings: ResultReading[]; usages: Usage[] }> {
  // An episode's events are `started`, and then each message with the results of its calls.
  const events = [undefined, ...messages.flatMap(({ calls }) => [undefined, ...calls])];
  const usages: Usage[] = [];
  const read = async (call: LoggedCall | undefined, event: number): Promise<ResultReading[]> => {
    if (!call?.result?.prose) return [];
    const inDoubt = SPEAKS_OF_TROUBLE.test(call.result.output);
    if (!inDoubt && !writes.includes(call.tool)) return [];
    const asked = await reader.ask(resultQuestion(call, call.result.output), options);
    usages.push(...asked.usages);
    if (!asked.model && !inDoubt) return [];
    call.result.ok = asked.answer?.answer !== 'failed';
    return [{ ...readingOf(asked), question: 'result', event }];
  };
  return { readings: (await Promise.all(events.map(read))).flat(), usages };
}
