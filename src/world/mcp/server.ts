import { createHash } from 'node:crypto';
import type { Location } from '../../base/text/finding';
import { sentence } from '../../base/text/wording';

const JOBS = {
  prompt: "prompt's command",
  import: "tools' command",
  start: "agent's server",
  reset: 'reset hook',
  state: 'state hook',
};

export type Job = keyof typeof JOBS;

/** It names the variables that it gets, and never holds their values. */
export interface Program {
  type: 'program';
  command: string;
  args: readonly string[];
  cwd: string;
  env: Readonly<Record<string, string>>;
  variables: readonly string[];
  /** What it is run for, if it is no MCP server. */
  job?: Job;
}

/** What needs the user's say: any program that a suite names, or an MCP server elsewhere. */
export type Server =
  | Program
  | { type: 'url'; url: string; variables: readonly [] | readonly [key: string]; job?: never };

/** A server as a suite's file names it. */
export interface NamedServer {
  server: Server;
  location: Location;
  /** False if it was left alone, for want of trust or of the user's say. */
  allowed: boolean;
}

/** The server cannot be used. The message goes on from its name. */
export class ServerProblem extends Error {}

/** Any change to what would be run, where, or with which variables, makes another server. */
export function idOfServer(server: Server): string {
  return createHash('sha256').update(JSON.stringify(server)).digest('hex');
}

/** Short enough for a message, and without the arguments or query that might hold a secret. */
export function nameOfServer(server: Server): string {
  return server.type === 'url' ? `at ${new URL(server.url).host}` : `"${server.command}"`;
}

export function kindOfServer({ job }: Server): string {
  return job ? JOBS[job] : 'MCP server';
}

/** `words` go on from its name. */
export function aboutServer(server: Server, words: string): string {
  return sentence(`The ${kindOfServer(server)} ${nameOfServer(server)} ${words}`);
}
