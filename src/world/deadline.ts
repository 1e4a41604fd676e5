import type { ToolContext } from './domain';

export class TimedOut extends Error {}

/**
 * Stops waiting for a tool that hangs, or does not heed its signal. `own` is the controller of the
 * signal that the tool was given, which tells it that nobody is waiting any more.
 */
export function inTime<Value>(
  work: PromiseLike<Value>,
  own: AbortController,
  { signal, seconds }: Pick<ToolContext, 'signal' | 'seconds'>,
): Promise<Value> {
  let timer: NodeJS.Timeout | undefined;
  let cancel = () => {};
  return new Promise<Value>((resolve, reject) => {
    const giveUp = (reason: unknown) => {
      reject(reason);
      own.abort(reason);
    };
    const late = () =>
      giveUp(new TimedOut(`The tool gave no result within ${seconds} s (limits.tool_timeout).`));
    cancel = () => giveUp(signal.reason);
    work.then(resolve, reject);
    if (seconds !== undefined) timer = setTimeout(late, seconds * 1000);
    if (signal.aborted) cancel();
    signal.addEventListener('abort', cancel);
  }).finally(() => {
    clearTimeout(timer);
    signal.removeEventListener('abort', cancel);
  });
}
