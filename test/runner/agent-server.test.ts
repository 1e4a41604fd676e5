import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serve } from '../../src/runner/agent-server';
import { loadSuite } from '../../src/suite/load';
import { withModules } from '../../src/suite/modules/host-process';
import { backEnd, episodesOf, listening, storedIn, suiteOf } from '../support/back-end';
import { rehearse } from '../support/cli';

const SERVER = `
  import http.server, json, os, sys
  open("starts", "a").write(f"{os.getpid()}\\n")
  class Agent(http.server.BaseHTTPRequestHandler):
      def do_GET(self):
          self.send_response(int(os.environ.get("HEALTH", 200)))
          self.end_headers()
      def do_POST(self):
          self.rfile.read(int(self.headers["content-length"]))
          print("x" * 300000)
          print("y" * 300000, file=sys.stderr)
          if "DATABASE_URL" in os.environ:
              self.send_response(500)
              self.end_headers()
              return self.wfile.write(f"No way to {os.environ['DATABASE_URL']}".encode())
          if "CRASH" in os.environ and len(open("starts").readlines()) == 1:
              print("Out of memory")
              os._exit(7)
          self.send_response(200)
          self.end_headers()
          self.wfile.write(json.dumps(f"Key {'OPENAI_API_KEY' in os.environ}").encode())
  http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Agent).serve_forever()
`;

async function started(startFor) {
  const { server, base } = await listening(() => {});
  const command = `python3 server.py ${new URL(base).port}`;
  await new Promise((closed) => server.close(closed));
  const agent = { url: `${base}/chat`, start: startFor(command, `${base}/health`) };
  const dir = suiteOf(
    agent,
    { expect: { says: ['Key True'] } },
    { files: { 'server.py': SERVER } },
  );
  const file = join(dir, 'starts');
  const pids = () => (existsSync(file) ? readFileSync(file, 'utf8').match(/\d+/g) : null) ?? [];
  return { dir, pids };
}

const isGone = (pid) => expect(() => process.kill(Number(pid), 0)).toThrow('ESRCH');

test('the server is started once for a run, gets its key, and is stopped', async () => {
  const pass_env = ['OPENAI_API_KEY'];
  const { dir, pids } = await started((command, ready) => ({ command, ready, pass_env }));
  await rehearse(['check', dir]);
  await rehearse(['run', dir, '--model', 'offline']);
  expect(pids()).toEqual([]);
  const env = { OPENAI_API_KEY: 'sk-mine-12345' };
  expect((await rehearse(['run', dir, '--trials', '3'], { env })).code).toBe(0);
  expect(pids()).toHaveLength(1);
  isGone(pids()[0]);
});

test('runs of one piece of work share the server, though each loads the suite', async () => {
  const { dir, pids } = await started((command) => command);
  const ask = { signal: new AbortController().signal };
  await withModules(async () => {
    for (const _ of [1, 2])
      await serve((await loadSuite(dir, { trusted: true })).suite.agent.start, ask);
  });
  expect(pids()).toHaveLength(1);
  isGone(pids()[0]);
});

test.each([
  [(command) => `${command}x`, /did not get ready. It ended with exit code 1: .*ValueError/],
  [
    (command, ready) => ({ command, ready, timeout: 3, env: { HEALTH: '503' } }),
    'not ready within 3 s (timeout), as "ready" answers 503',
  ],
])('a server that does not get ready stops the run: %#', async (startFor, message) => {
  const { dir, pids } = await started(startFor);
  const { code, stderr } = await rehearse(['run', dir]);
  expect(code).toBe(2);
  expect(stderr).toMatch(message);
  isGone(pids()[0]);
});

test('a server that dies in an episode leaves it ungraded, and is started for the next', async () => {
  const { dir, pids } = await started((command) => ({ command, env: { CRASH: '1' } }));
  expect(await episodesOf(dir, '--trials', '3')).toMatchObject([
    { verdict: 'ungraded', reason: expect.stringMatching(/exit code 7: .*Out of memory/) },
    { verdict: 'failed' },
    { verdict: 'failed' },
  ]);
  expect(pids()).toHaveLength(2);
  isGone(pids()[1]);
});

test('a password that the server was given is hidden when it echoes that', async () => {
  const { dir } = await started((command) => ({ command, pass_env: ['DATABASE_URL'] }));
  const env = { DATABASE_URL: 'postgres://shop:c0rrect-horse@db/shop' };
  const { stdout, stderr } = await rehearse(['run', dir], { env });
  expect(stdout).toContain('No way to [DATABASE_URL]');
  expect(stdout + stderr + storedIn(dir)).not.toContain('c0rrect-horse');
});

test('a server that is already there is not tested in its place', async () => {
  const { agent, urls } = await backEnd();
  const { stderr } = await rehearse(['run', suiteOf({ ...agent, start: 'node server.js' })]);
  expect([stderr, urls()]).toEqual([expect.stringContaining('already answers'), '']);
});

test('Ctrl+C stops a server that is being waited for', { tags: ['slow'] }, async () => {
  const env = { HEALTH: '503' };
  const { dir, pids } = await started((command, ready) => ({ command, ready, env }));
  const running = rehearse(['run', dir]);
  await expect.poll(pids, { timeout: 20_000 }).toHaveLength(1);
  running.child.kill('SIGINT');
  await running;
  isGone(pids()[0]);
});
