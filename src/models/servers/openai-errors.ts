import { APIError } from 'openai';
import { NetworkError } from '../../base/fetch';
import { notSet } from '../../base/text/server-url';
import { excerpt, messageOf } from '../../base/text/wording';
import { ModelError, RETRY, STOP } from '../chat-model';
import type { Endpoint } from '../endpoints';

const ADD_CREDIT = 'Add credit or raise the quota with the provider';

/** Faults that every later call would meet, though their status does not say so. */
const LASTING: readonly [sign: RegExp, advice: string][] = [
  [/API key not valid|valid API key|API key expired/i, 'Check the key'],
  [/credit balance is too low|enforced_spend_limit_reached/i, ADD_CREDIT],
  [/"quotaId":"[^"]*PerDay/, "The day's quota is used up. Go on tomorrow, or raise it"],
  [
    /enable-auto-tool-choice/,
    'Start vLLM with --enable-auto-tool-choice and the --tool-call-parser for this model',
  ],
  [/requires --jinja/, 'Start llama-server with --jinja'],
  [/does not support tools|support tool use/i, 'Choose a model that can call tools'],
];

/** What went wrong in a call, as the end of a sentence that starts with the model's name. */
export function explain(thrown: unknown, endpoint: Endpoint, key: string | undefined): ModelError {
  if (thrown instanceof ModelError) return thrown;
  if (!(thrown instanceof APIError) || (thrown.status === undefined && !thrown.error))
    return unreached(thrown);
  const { status = 500, code, headers } = thrown;
  const answer = `answered ${excerpt(thrown.message, 300).replace(/\.$/, '')}`;
  if (status < 400) {
    return new ModelError(
      `${answer.replace(`${status}`, 'with')}, which was not followed. If you trust that address, put it in rehearse.yaml`,
      STOP,
    );
  }
  const afterMs = waitAskedIn(headers, thrown.message);
  if (status === 503)
    return new ModelError(answer, { type: 'retry', afterMs, busy: true, notReady: true });
  const said = `${thrown.message} ${JSON.stringify(thrown.error)}`;
  if (canNeverFit(said))
    return new ModelError(
      `${answer}. No wait would help: shorten the request, or raise that limit`,
    );
  const [, cure] = LASTING.find(([sign]) => sign.test(said)) ?? [];
  if (cure) return new ModelError(`${answer}. ${cure}`, STOP);
  if (status === 401 || status === 403) {
    const advice = key ? 'Check the key' : `No key was sent: ${howToSendKey(endpoint)}`;
    // Some providers answer 403 to one message that they dislike.
    return new ModelError(`${answer}. ${advice}`, status === 401 ? STOP : undefined);
  }
  if (status === 404 && endpoint.own) return new ModelError(`${answer}. Check agent.url`, STOP);
  if (status === 404) {
    const advice = endpoint.apiVersion
      ? 'Check api_version, and that the base URL ends in /openai/deployments/NAME'
      : "Check the model's name, and that the base URL is whole: most end in /v1";
    const api = endpoint.api === 'responses' ? '. Not every server has the Responses API' : '';
    return new ModelError(`${answer}. ${advice}${api}`, STOP);
  }
  if (status === 402 || code === 'insufficient_quota' || thrown.type === 'insufficient_quota')
    return new ModelError(`${answer}. ${ADD_CREDIT}`, STOP);
  if (status < 500 && ![408, 409, 429].includes(status)) return new ModelError(answer);
  return new ModelError(answer, {
    type: 'retry',
    afterMs,
    // 529 is Anthropic's word for being overloaded.
    busy:
      status === 429 || status === 529 || code === 'rate_limit_exceeded' || afterMs !== undefined,
  });
}

/** The request alone is above the whole allowance, or the whole context. */
function canNeverFit(said: string): boolean {
  const figure = (name: string) =>
    Number(
      new RegExp(String.raw`\b${name}:? ~?(\d[\d,]*)`, 'i').exec(said)?.[1]?.replaceAll(',', ''),
    );
  return (
    /request (?:is )?too large|context_length_exceeded|exceed_context_size/i.test(said) ||
    figure('requested') > figure('limit')
  );
}

function howToSendKey({ keyVariable, keyAdvice, own }: Endpoint): string {
  if (keyVariable) return notSet(keyVariable);
  return (
    keyAdvice ||
    `name its variable with ${own ? 'agent.api_key_env' : 'api_key_env in rehearse.yaml'}`
  );
}

/** `Retry-After` is seconds or a date. Gemini sends none, and names the wait in its message. */
function waitAskedIn(headers: Headers | undefined, message: string): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const ms =
    Number(headers?.get('retry-after-ms')) ||
    Number(after) * 1000 ||
    Number(/retry in ([\d.]+)s/i.exec(message)?.[1]) * 1000 ||
    Date.parse(/[a-z]/i.test(after) ? after : '') - Date.now();
  return ms > 0 ? ms : undefined;
}

function unreached(thrown: unknown): ModelError {
  if (thrown instanceof Error && thrown.cause) return unreached(thrown.cause);
  return thrown instanceof NetworkError && thrown.advice
    ? new ModelError(`could not be reached: ${thrown.message}`, thrown.isLasting ? STOP : RETRY)
    : new ModelError(`could not be reached (${messageOf(thrown)}). Is the server running?`, RETRY);
}
