// Runs the programs that a suite names. Whatever is wrong with one is a `ServerProblem`.

import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import { MEGABYTE } from '../base/data/memory';
import { decode } from '../base/text/decode';
import { passwordsIn, Secrets, secrets } from '../base/text/secrets';
import { NO_ENV_FILES } from '../base/text/server-url';
import { excerpt } from '../base/text/wording';
import { startGroup } from './mcp/process-group';
import { type Program, type Server, ServerProblem } from './mcp/server';

const MAX_OUTPUT_BYTES = 8 * MEGABYTE;
const KEPT_OF_LOG = 16_000;
const LAST_LINES = 3;
const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such program',
  EACCES: 'permission is denied',
};
/** Into a pipe, Python would hold back its last words, and on Windows write another encoding. */
const FOR_PYTHON = { PYTHONUNBUFFERED: '1', PYTHONIOENCODING: 'utf-8' };

/** A server may echo a variable, and all that it says goes on to a model and a run's file. */
export function variablesFor({ type, variables: names }: Server) {
  const hidden = new Secrets();
  const variables: Readonly<Record<string, string>> = Object.fromEntries(
    names.map((name) => {
      const value = process.env[name]?.trim();
      if (!value)
        throw new ServerProblem(`needs the variable ${name}, but it is not set. ${NO_ENV_FILES}`);
      hidden.add(value, name);
      // The rest may be a region or a shop's name, which the agent is free to say.
      const isSecret = /key|token|secret|pass/i.test(name) || passwordsIn(value).length > 0;
      if (type === 'url' || isSecret) secrets.add(value, name);
      return [name, value];
    }),
  );
  return { variables, hidden };
}

/** Starts a program with few variables but those that it was given. Its stdout is the caller's to read. */
export function startProgram(program: Program) {
  const { command, args, cwd, env, job } = program;
  const { variables, hidden } = variablesFor(program);
  const { child, end } = startGroup(command, args, {
    cwd,
    env: { ...getDefaultEnvironment(), ...(job && FOR_PYTHON), ...env, ...variables },
  });
  let log = '';
  const keep = (chunk: string) => {
    log = (log + chunk).slice(-KEPT_OF_LOG);
  };
  child.stderr.setEncoding('utf8').on('data', keep);
  // A program that ends early closes its stdin, and its exit says more than that does.
  child.stdin.on('error', () => {});

  /** Follows a problem with the end of what the program has logged. */
  const withLog = (problem: string) => {
    const words = lastWords(secrets.hide(hidden.hide(log)), job ? LAST_LINES : 0);
    return words ? `${problem}: ${words}` : problem;
  };
  /** How it ended, in words that go on from its name. */
  const ended = new Promise<string>((tell) => {
    child.on('error', ({ code = '', message }: NodeJS.ErrnoException) =>
      tell(`cannot be started: ${CAUSES[code] ?? message}`),
    );
    child.on('close', (code, signal) =>
      tell(withLog(`ended with ${signal ?? `exit code ${code}`}`)),
    );
  });
  return { child, end, ended, keep, withLog };
}

/** A stack trace buries the line that names the error. */
function lastWords(log: string, count: number): string {
  const lines = log.split('\n').filter((line) => line.trim());
  const named = lines.findLast((line) => /^\S*(error|exception)\b/i.test(line)) ?? lines.at(-1);
  const last = count > 0 ? lines.slice(-count) : [];
  return (named === undefined || last.includes(named) ? last : [named, ...last])
    .map((line) => excerpt(line))
    .join(' | ');
}

/** Runs a program to its end, and gives what it printed, less the line break that ends it. */
export async function outputOf(
  program: Program,
  options: { seconds: number; mustPrint: boolean; input?: string; signal?: AbortSignal },
): Promise<string> {
  const { seconds, mustPrint, input, signal } = options;
  if (signal?.aborted) throw new ServerProblem('was cancelled');
  const { child, end, ended, withLog } = startProgram(program);
  const chunks: Buffer[] = [];
  let bytes = 0;
  let stop = (_why: string) => {};
  const outcome = new Promise<string>((resolve, reject) => {
    stop = (why) => reject(new ServerProblem(withLog(why)));
    void ended.then(resolve);
  });
  child.stdout.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes <= MAX_OUTPUT_BYTES) chunks.push(chunk);
    else stop(`printed over ${MAX_OUTPUT_BYTES / MEGABYTE} MB, which is the limit`);
  });
  child.stdin.end(input);
  const timer = setTimeout(stop, seconds * 1000, `did not end within ${seconds} s (timeout)`);
  const cancel = () => stop('was cancelled');
  signal?.addEventListener('abort', cancel);
  const how = await outcome.finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
    return end({ atOnce: true });
  });
  if (child.exitCode !== 0) throw new ServerProblem(how);
  if (!mustPrint) return '';
  const decoded = decode(Buffer.concat(chunks));
  if ('problem' in decoded)
    throw new ServerProblem(`printed what is not UTF-8 text, in line ${decoded.line}`);
  if (!decoded.text.trim()) throw new ServerProblem(`printed nothing, and ${how}`);
  return decoded.text.replace(/\n$/, '');
}
