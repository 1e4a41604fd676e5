import * as vscode from 'vscode';
import { inert } from './register-command';
import type { JobOptions } from './worker/engine';

/** Shows a job's notices beside a Cancel button. Gives nothing if the job threw after that was clicked. */
export function withCancelButton<Result>(
  title: string,
  work: (options: JobOptions) => Promise<Result>,
): Thenable<Result | undefined> {
  const options = {
    title: inert(title),
    location: vscode.ProgressLocation.Notification,
    cancellable: true,
  };
  return vscode.window.withProgress(options, (bar, token) => {
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort());
    return work({
      signal: cancel.signal,
      onProgress: (told) => told.type === 'notice' && bar.report({ message: inert(told.message) }),
    }).catch((thrown) => (cancel.signal.aborted ? undefined : Promise.reject(thrown)));
  });
}
