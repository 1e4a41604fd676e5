import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { shop } from '../../support/shop';
import { shopServer } from './shop-server.mjs';

export const PROGRAM = join(import.meta.dirname, 'shop-program.mjs');

export const program = (...flags) => ({ command: process.execPath, args: [PROGRAM, ...flags] });

/** The shop's suite, with its tools coming from `mcp`. */
export function servedShop(mcp, { task, tools, config } = {}) {
  const domain = stringify({ mcp, tools: { unmarked: { effect: 'read' }, ...tools } });
  return shop(task, { config, files: { 'shop.domain.yaml': domain } });
}

/** What the programs started in `dir` have noted. */
export function logOf(dir) {
  const file = join(dir, 'log.jsonl');
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
  const entries = lines.map((line) => JSON.parse(line));
  const starts = entries.filter(({ pids }) => pids);
  return { starts, calls: entries.flatMap(({ call }) => call ?? []) };
}

/** Those that still run. One that has ended and waits to be collected does not count. */
export function survivorsIn(dir) {
  return logOf(dir)
    .starts.flatMap(({ pids }) => pids)
    .filter((pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout));
}

export async function listen(handler) {
  const server = createServer(handler);
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => new Promise((closed) => server.close(closed).closeAllConnections()));
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

/** The shop over streamable HTTP on loopback, with a shop of its own for each session. */
export async function httpShop() {
  const [calls, requests, bodies] = [[], [], []];
  const sessions = new Map();
  const url = await listen(async (request, response) => {
    const { method, headers } = request;
    requests.push({ method, authorization: headers.authorization });
    let transport = sessions.get(headers['mcp-session-id']);
    if (!transport) {
      transport = new WebStandardStreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => sessions.set(id, transport),
        onsessionclosed: (id) => sessions.delete(id),
      });
      const log = ({ call }) => calls.push(call);
      await shopServer(log, () => headers.authorization).connect(transport);
    }
    const body = method === 'POST' ? await buffer(request) : undefined;
    bodies.push(String(body));
    const answer = await transport.handleRequest(new Request(url, { method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
    await pipeline(answer.body ?? [], response).catch(() => {});
  });
  return { url, calls, requests, bodies, sessions };
}
