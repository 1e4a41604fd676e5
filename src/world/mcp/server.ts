import { createHash } from 'node:crypto';
import type { Location } from '../../base/text/finding';

/** Where an MCP server is. It names the variables that the server gets, and never holds their values. */
export type Server =
  | {
      type: 'program';
      command: string;
      args: readonly string[];
      cwd: string;
      env: Readonly<Record<string, string>>;
      variables: readonly string[];
    }
  | { type: 'url'; url: string; variables: readonly [] | readonly [key: string] };

/** A server as a domain file names it. */
export interface NamedServer {
  server: Server;
  location: Location;
  /** False if it was left alone, for want of trust or of the user's say. */
  allowed: boolean;
}

/** The server cannot be used. The message goes on from "The MCP server …". */
export class ServerProblem extends Error {}

/** Any change to what would be run, where, or with which variables, makes another server. */
export function idOfServer(server: Server): string {
  return createHash('sha256').update(JSON.stringify(server)).digest('hex');
}

/** Short enough for a message, and without the arguments or query that might hold a secret. */
export function nameOfServer(server: Server): string {
  return server.type === 'url' ? `at ${new URL(server.url).host}` : `"${server.command}"`;
}
