import { pipeline } from 'node:stream';
import tls from 'node:tls';
import { createGunzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { secrets } from './text/secrets';
import { messageOf } from './text/wording';

const LOOPBACK =
  /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::(?:1|ffff:7f\w\w:\w+)?\])$/;
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(?:GET_ISSUER|VERIFY)|CERT_UNTRUSTED/;
const ADVICE = {
  untrusted:
    'Its certificate is not trusted. If your company signs its own, set NODE_EXTRA_CA_CERTS to the PEM file of that authority',
  certificate: "Check the address, the server's certificate and the clock",
  proxy: 'A proxy is set: check HTTPS_PROXY, HTTP_PROXY and NO_PROXY, or http.proxy in VS Code',
};

/** No answer came. The message is the cause, which `fetch` itself keeps hidden. */
export class NetworkError extends Error {
  constructor(
    cause: string,
    /** What to do, if a certificate or a proxy is at fault. */
    readonly advice?: string,
    /** Asking again cannot help. */
    readonly isLasting = false,
  ) {
    super(advice ? `${cause}. ${advice}` : cause);
  }
}

/** The part of a `Response` that an SDK and a reader of its body need. */
export interface Answer extends Pick<Response, 'ok' | 'status' | 'headers'> {
  body: AsyncIterable<Uint8Array> | null;
}

const dispatchers = new Map<string, Promise<Dispatcher>>();

/**
 * `fetch` for every request that leaves the process. It follows `HTTPS_PROXY`, `HTTP_PROXY` and
 * `NO_PROXY`, except to this machine, and waits for an answer as long as its signal allows.
 */
export function outgoingFetch(address: string | URL, init?: RequestInit): Promise<Response> {
  return routed(address, init, (url, dispatcher) =>
    fetch(url, { ...init, dispatcher } as RequestInit),
  );
}

/** The same for a POST of text, with no redirects. `fetch`'s web streams would cost more than the rest of an episode. */
export function outgoingPost(address: string | URL, init: RequestInit = {}): Promise<Answer> {
  return routed(address, init, async ({ origin, pathname, search }, dispatcher) => {
    const {
      statusCode: status,
      headers: given,
      body,
    } = await dispatcher.request({
      origin,
      path: pathname + search,
      method: 'POST',
      headers: [...(init.headers as Headers), ['accept-encoding', 'gzip']].flat(),
      body: init.body as string,
      signal: init.signal,
    });
    const headers = new Headers(given as Record<string, string>);
    const isPacked = /^(?:x-)?gzip$/i.test(headers.get('content-encoding') ?? '');
    // Whoever reads the body meets its error.
    const unpacked = isPacked ? pipeline(body, createGunzip(), () => {}) : body;
    return { ok: status < 300, status, headers, body: unpacked };
  });
}

async function routed<Result>(
  address: string | URL,
  init: RequestInit | undefined,
  send: (url: URL, dispatcher: Dispatcher) => Promise<Result>,
): Promise<Result> {
  const url = new URL(address);
  const proxy = proxyFor(url);
  try {
    const route = `${url.protocol} ${proxy}`;
    const dispatcher = dispatchers.get(route) ?? dispatcherFor(url, proxy);
    dispatchers.set(route, dispatcher);
    return await send(url, await dispatcher);
  } catch (thrown) {
    throw init?.signal?.aborted ? thrown : networkError(thrown, proxy);
  }
}

function proxyFor({ hostname, protocol }: URL): string {
  const { env } = process;
  const secure = protocol === 'https:' && (env.https_proxy || env.HTTPS_PROXY);
  const proxy = LOOPBACK.test(hostname) ? '' : secure || env.http_proxy || env.HTTP_PROXY || '';
  // Other tools take a bare "host:port" too.
  return proxy && !proxy.includes('://') ? `http://${proxy}` : proxy;
}

async function dispatcherFor(url: URL, proxy: string): Promise<Dispatcher> {
  const undici = await import('undici');
  if (proxy.includes('@')) secrets.add(proxy, 'proxy');
  const trust = url.protocol === 'https:' ? withSystemCertificates() : {};
  return new undici.EnvHttpProxyAgent({
    httpProxy: proxy,
    httpsProxy: proxy,
    // Most proxies open a tunnel only to port 443.
    proxyTunnel: false,
    requestTls: trust,
    proxyTls: trust,
  }).compose(
    (dispatch) => (request, handler) =>
      dispatch({ ...request, headersTimeout: 0, bodyTimeout: 0 }, handler),
  );
}

/** A company installs its certificate in the system's store, which Node can read from 22.15 on. */
function withSystemCertificates(): tls.ConnectionOptions {
  const { getCACertificates: read } = tls as { getCACertificates?: (store: string) => string[] };
  if (!read) return {};
  const ca = ['default', 'system'].flatMap((store) => read(store));
  return { secureContext: tls.createSecureContext({ ca }) };
}

function networkError(thrown: unknown, proxy: string): NetworkError {
  if (thrown instanceof Error && thrown.cause) return networkError(thrown.cause, proxy);
  const code = String((thrown as NodeJS.ErrnoException).code ?? '');
  const cause = messageOf(thrown) || code || 'no cause given';
  if (UNTRUSTED.test(code)) return new NetworkError(cause, ADVICE.untrusted, true);
  if (code.includes('CERT')) return new NetworkError(cause, ADVICE.certificate, true);
  return new NetworkError(cause, proxy ? ADVICE.proxy : undefined, cause.includes('(407)'));
}
