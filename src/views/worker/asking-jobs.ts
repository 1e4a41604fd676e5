import { connect } from '../../models/connect';
import type { Endpoint } from '../../models/endpoints';
import { Traffic } from '../../models/traffic';
import { DEFAULT_TIMEOUT } from '../../suite/schema/config';
import { reviewPrompt } from '../../workflows/review/review';
import { rewriteSentence } from '../../workflows/review/rewrite';
import type { Caller, Handlers } from './protocol';

/** The jobs that ask one model about a prompt, and play nothing. */
export const askingJobs = {
  async review({ files, context, endpoint, key, earlier }, caller) {
    return reviewPrompt(files, context, await reviewerAt(endpoint, key, caller), earlier);
  },

  async rewrite({ files, context, endpoint, key, finding }, caller) {
    return rewriteSentence(files, context, finding, await reviewerAt(endpoint, key, caller));
  },

  async scaffold({ request, endpoint, key }, caller) {
    const { scaffoldSuite } = await import('../../workflows/scaffold/scaffold');
    const model = endpoint && (await modelAt(endpoint, key, caller));
    return scaffoldSuite(request, { model, signal: caller.signal, notify: notifierOf(caller) });
  },
} satisfies Partial<Handlers>;

function notifierOf({ tell }: Caller) {
  return (message: string) => tell({ type: 'notice', message });
}

async function reviewerAt(endpoint: Endpoint, key: string | undefined, caller: Caller) {
  return {
    name: endpoint.name,
    model: await modelAt(endpoint, key, caller),
    signal: caller.signal,
  };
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
