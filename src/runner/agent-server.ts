import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { outgoingFetch } from '../base/fetch';
import { SetupError } from '../base/text/setup-error';
import { closeWithModules } from '../suite/modules/host-process';
import type { AgentServer } from '../suite/own-agent';
import { aboutServer, idOfServer, ServerProblem } from '../world/mcp/server';

const POLL_MS = 100;
const PROBE_MS = 2000;

type Ask = RequestInit & { signal: AbortSignal };

interface Running {
  /** Settles once it is ready. `ended` then gives a sentence on how it ends. */
  ready: Promise<{ ended: Promise<string> }>;
  close(): Promise<void>;
}

/** One command may play several runs, and load the suite anew for them. */
const running = new Map<string, Promise<Running>>();

/** Starts the agent's server and waits for it, unless it is running for this work. It is stopped when the work is done. */
export async function serve(server: AgentServer, ask: Ask) {
  const id = idOfServer(server.program);
  try {
    const own = await (running.get(id) ?? startOnce(id, server, ask));
    closeWithModules(own);
    return await own.ready;
  } catch (thrown) {
    if (!(thrown instanceof ServerProblem)) throw thrown;
    throw new SetupError(aboutServer(server.program, thrown.message));
  }
}

function startOnce(id: string, server: AgentServer, ask: Ask): Promise<Running> {
  const forget = () => void (running.get(id) === own && running.delete(id));
  const own = start(server, ask, forget);
  running.set(id, own);
  own.catch(forget);
  return own;
}

async function start(
  { program, address, mustAnswer, seconds }: AgentServer,
  ask: Ask,
  onEnd: () => void,
): Promise<Running> {
  const url = new URL(address);
  if (await accepts(url))
    throw new ServerProblem(
      `was not started, since something already answers at ${url.host}, and would be tested in its place. Stop that, or take "start" out of rehearse.yaml`,
    );
  const { startProgram } = await import('../world/program');
  const { child, end, ended, keep, withLog } = startProgram(program);
  child.stdout.setEncoding('utf8').on('data', keep);
  void ended.then(onEnd);

  const wait = async () => {
    const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
    const signal = AbortSignal.any([ask.signal, deadline]);
    let lack = 'it gives no answer';
    while (!signal.aborted) {
      const now = await whyUnready(url, mustAnswer && { ...ask, signal });
      if (!now) return;
      if (!signal.aborted) lack = now;
      const how = await Promise.race([ended, sleep(POLL_MS)]);
      if (how) throw new ServerProblem(`did not get ready. It ${how}`);
    }
    // A run that is cancelled goes on to say so itself.
    if (!ask.signal.aborted)
      throw new ServerProblem(withLog(`was not ready within ${seconds} s (timeout), as ${lack}`));
  };
  return {
    ready: wait().then(() => ({ ended: ended.then((how) => aboutServer(program, how)) })),
    close() {
      onEnd();
      return end({ atOnce: true });
    },
  };
}

async function whyUnready(url: URL, ask: RequestInit | false): Promise<string | undefined> {
  if (!(await accepts(url))) return `nothing listens at ${url.host}`;
  if (!ask) return undefined;
  const response = await outgoingFetch(url, { ...ask, redirect: 'manual' }).catch(() => {});
  await response?.body?.cancel().catch(() => {});
  if (!response) return '"ready" gives no answer';
  return response.status < 400 ? undefined : `"ready" answers ${response.status}`;
}

function accepts({ hostname, port, protocol }: URL): Promise<boolean> {
  const socket = connect({
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port || (protocol === 'https:' ? 443 : 80)),
    timeout: PROBE_MS,
  });
  return new Promise<boolean>((tell) => {
    socket.on('connect', () => tell(true));
    for (const failure of ['error', 'timeout']) socket.on(failure, () => tell(false));
  }).finally(() => socket.destroy());
}
