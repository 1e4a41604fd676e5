import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import type { Secrets } from '../../base/text/secrets';
import { excerpt } from '../../base/text/wording';
import { FLOODED, type Link, MAX_MESSAGE_BYTES, type OnBroken } from './link';
import { unmarked } from './long-integers';
import { startGroup } from './process-group';
import type { Server } from './server';
import type { Variables } from './variables';

const KEPT_OF_STDERR = 16_000;
const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such program',
  EACCES: 'permission is denied',
};

/**
 * Starts a server's program. The SDK's own stdio transport would not do: it leaves the program's
 * children running, and keeps to itself both the exit code and any line that is no message.
 */
export function stdioLink(
  { command, args, cwd, env }: Server & { type: 'program' },
  { variables, hidden }: { variables: Variables; hidden: Secrets },
  onBroken: OnBroken,
): Link {
  const { child, end } = startGroup(command, args, {
    cwd,
    env: { ...getDefaultEnvironment(), ...env, ...variables },
  });
  const quote = (text: string) => excerpt(hidden.hide(text));
  let [unfinished, stderr] = ['', ''];
  let junk: string | undefined;

  const receive = (line: string) => {
    const message = messageIn(line);
    if (message) transport.onmessage?.(message);
    else if (line.trim()) junk ??= quote(line);
  };
  const transport: Transport = {
    async start() {
      child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
        const lines = chunk.split('\n');
        lines[0] = unfinished + lines[0];
        unfinished = lines.pop() ?? '';
        lines.forEach(receive);
        if (unfinished.length <= MAX_MESSAGE_BYTES) return;
        onBroken(FLOODED);
        child.stdout.destroy();
      });
    },
    send: async (message) => void child.stdin.write(unmarked(serializeMessage(message))),
    close: async () => transport.onclose?.(),
  };

  child.on('error', ({ code = '', message }: NodeJS.ErrnoException) =>
    onBroken(`cannot be started: ${CAUSES[code] ?? message}`),
  );
  // A program that ends early closes its stdin, and its exit says more than that does.
  child.stdin.on('error', () => {});
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    stderr = (stderr + chunk).slice(-KEPT_OF_STDERR);
  });
  child.on('close', (code, signal) => {
    const words = quote(lastWords(stderr));
    onBroken(`ended with ${signal ?? `exit code ${code}`}${words && `: ${words}`}`);
  });
  return { transport, junk: () => junk, close: end };
}

function messageIn(line: string): JSONRPCMessage | undefined {
  try {
    return deserializeMessage(line);
  } catch {
    return undefined;
  }
}

/** A stack trace buries the line that names the error. */
function lastWords(stderr: string): string {
  const lines = stderr.trim().split('\n');
  return lines.findLast((line) => /^\S*(error|exception)\b/i.test(line)) ?? lines.at(-1) ?? '';
}
