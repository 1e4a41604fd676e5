import { APIError } from 'openai';
import { excerpt, messageOf } from '../text/wording';
import { ModelError, RETRY } from './chat-model';
import type { Endpoint } from './endpoints';

const STOP = { type: 'stop' } as const;

/** What went wrong in a call, as the end of a sentence that starts with the model's name. */
export function explain(thrown: unknown, endpoint: Endpoint, key: string | undefined): ModelError {
  if (thrown instanceof ModelError) return thrown;
  if (!(thrown instanceof APIError) || (thrown.status === undefined && !thrown.error)) {
    return new ModelError(
      `could not be reached (${rootCause(thrown)}). Is the server running?`,
      RETRY,
    );
  }
  const { status = 500, code, headers } = thrown;
  const answer = `answered ${excerpt(withoutKey(thrown.message, key), 300).replace(/\.$/, '')}`;
  if (status === 401 || status === 403) {
    const advice = key
      ? 'Check the key'
      : `No key was sent: set ${endpoint.keyVariable ?? 'api_key_env in rehearse.yaml'}`;
    // Some providers answer 403 to one message that they dislike.
    return new ModelError(`${answer}. ${advice}`, status === 401 ? STOP : undefined);
  }
  if (status === 404) {
    return new ModelError(
      `${answer}. Check the model's name, and that the base URL is whole: most end in /v1`,
      STOP,
    );
  }
  if (status === 402 || code === 'insufficient_quota' || thrown.type === 'insufficient_quota')
    return new ModelError(`${answer}. Add credit or raise the quota with the provider`, STOP);
  if (status < 500 && ![408, 409, 429].includes(status)) return new ModelError(answer);
  const afterMs = waitAskedIn(headers);
  return new ModelError(answer, {
    type: 'retry',
    afterMs,
    busy: status === 429 || afterMs !== undefined,
  });
}

/** `Retry-After` is seconds or a date. */
function waitAskedIn(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const ms =
    Number(headers?.get('retry-after-ms')) ||
    Number(after) * 1000 ||
    Date.parse(/[a-z]/i.test(after) ? after : '') - Date.now();
  return ms > 0 ? ms : undefined;
}

/** Servers quote the key in their complaints. One that is a plain word is a dummy, such as "ollama". */
export function withoutKey(text: string, key: string | undefined): string {
  return key && !/^(?:[a-z]{1,15}|.{1,7})$/i.test(key) ? text.replaceAll(key, '[key]') : text;
}

function rootCause(thrown: unknown): string {
  const cause = thrown instanceof Error ? thrown.cause : undefined;
  if (cause) return rootCause(cause);
  return messageOf(thrown) || ((thrown as NodeJS.ErrnoException).code ?? 'no cause given');
}
