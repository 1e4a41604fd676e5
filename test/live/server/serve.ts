import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CACHE } from './cache';
import { freePort } from './port';

const HOST = '127.0.0.1';
const LOG = join(CACHE, 'server.log');
const START_SECONDS = 120;

/** Starts llama-server on a free loopback port and resolves once it has loaded its model. */
export async function serve(
  program: string,
  args: string[],
): Promise<{ origin: string; stop(): Promise<void> }> {
  const port = await freePort(HOST);
  const origin = `http://${HOST}:${port}`;
  const log = openSync(LOG, 'w');
  const child = spawn(program, [...args, '--host', HOST, '--port', String(port)], {
    stdio: ['ignore', log, log],
  });
  closeSync(log);

  let failure: string | undefined;
  const ended = new Promise<void>((resolve) => {
    child.once('error', (error) => {
      failure ??= `could not start (${error.message})`;
    });
    child.once('close', (code, signal) => {
      failure ??= `ended with ${signal ?? code}`;
      resolve();
    });
  });

  // The server has nothing to save, and a gentler signal can wait on a reply in progress.
  const kill = () => child.kill('SIGKILL');
  // A test that crashes before it calls stop() must not leave gigabytes of memory in use.
  process.once('exit', kill);
  const stop = async () => {
    process.off('exit', kill);
    kill();
    await ended;
  };

  const deadline = Date.now() + START_SECONDS * 1000;
  while (!(await isHealthy(origin))) {
    if (Date.now() > deadline) failure ??= `was not ready after ${START_SECONDS} seconds`;
    if (failure) {
      await stop();
      const tail = readFileSync(LOG, 'utf8').split('\n').slice(-15).join('\n');
      throw new Error(`${program} ${failure}. The end of ${LOG}:\n${tail}`);
    }
    await sleep(200);
  }
  return { origin, stop };
}

function isHealthy(origin: string): Promise<boolean> {
  return fetch(`${origin}/health`, { signal: AbortSignal.timeout(2000) }).then(
    (response) => response.ok,
    () => false,
  );
}
