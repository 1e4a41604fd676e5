import { connect } from '../models/connect';
import type { Endpoint } from '../models/endpoints';
import { Traffic } from '../models/traffic';
import { reviewPrompt } from '../review/review';
import { DEFAULT_TIMEOUT } from '../suite/schema/config';
import type { Caller, Handlers } from './protocol';

/** The jobs that ask one model about a prompt, and play nothing. */
export const askingJobs = {
  async review({ files, context, endpoint, key }, caller) {
    const model = await modelAt(endpoint, key, caller);
    return reviewPrompt(files, context, { name: endpoint.name, model, signal: caller.signal });
  },

  async scaffold({ request, endpoint, key }, caller) {
    const { scaffoldSuite } = await import('../scaffold/scaffold');
    const model = endpoint && (await modelAt(endpoint, key, caller));
    return scaffoldSuite(request, { model, signal: caller.signal, notify: notifierOf(caller) });
  },
} satisfies Partial<Handlers>;

function notifierOf({ tell }: Caller) {
  return (message: string) => tell({ type: 'notice', message });
}

function modelAt(endpoint: Endpoint, key: string | undefined, caller: Caller) {
  const traffic = new Traffic({}, notifierOf(caller));
  return connect(
    endpoint,
    () => key,
    DEFAULT_TIMEOUT,
    traffic,
    (request, asker) => caller.ask('model', request, asker),
  );
}
