import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findingsIn } from '../support/check';
import { rehearse } from '../support/cli';
import { calls, status } from '../support/model-server';
import { modelServer } from '../support/play';
import { shop } from '../support/shop';

const TASK = { user: { script: ['Hello.'] }, expect: { says: ['Monday'] } };
const env = {
  OPENAI_API_KEY: 'sk-open/ai-4471',
  OPENAI_ORG_ID: 'org-4471',
  LIVE_KEY: 'live-4471',
  LAB_KEY: 'lab-key-4471',
};

/** Everything that a run printed and stored, and each report of it. */
async function tracesOf(dir, run) {
  const files = readdirSync(join(dir, '.rehearse'), { recursive: true, withFileTypes: true });
  const stored = files.flatMap((one) =>
    one.isFile() ? readFileSync(join(one.parentPath, one.name), 'utf8') : [],
  );
  const reports = ['html', 'junit'].map((format) =>
    rehearse(['report', '--format', format], { cwd: dir }),
  );
  return [
    run.stdout,
    run.stderr,
    ...stored,
    ...(await Promise.all(reports)).map(({ stdout }) => stdout),
  ].join('\n');
}

test('--base-url gets only the key that --api-key-env names, and a 401 says so', async () => {
  const guard = (body, response) =>
    server.headers.at(-1).authorization ? 'Monday.' : status(401)(body, response);
  const server = await modelServer({ agent: [guard] });
  const dir = shop(TASK, { config: { models: { agent: { name: 'm', api_key_env: 'LIVE_KEY' } } } });
  const run = (...more) => rehearse(['run', dir, '--base-url', server.url, ...more], { env });

  expect((await run()).stderr).toContain('--api-key-env');
  expect(JSON.stringify(server.headers.splice(0))).not.toContain('4471');
  expect((await run('--api-key-env', 'LAB_KEY')).code).toBe(0);
  expect([...new Set(JSON.stringify(server.headers).match(/[\w-]+4471/g))]).toEqual([
    'lab-key-4471',
  ]);
});

test.each([
  [['--api-key-env', 'LAB_KEY'], 'Name its server with --base-url'],
  [['--api-key-env', 'sk-pasted-1', '--base-url', 'http://127.0.0.1:1/v1'], 'not the key'],
  [['--api-key-env', 'ABSENT', '--base-url', 'http://127.0.0.1:1/v1'], 'does not read .env'],
])('%j is refused', async (flags, why) => {
  const { code, stderr } = await rehearse(['run', shop(TASK), '--model', 'm', ...flags], { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining(why)]);
});

test.each([
  [{ extra_body: { api_key: 'abc' } }, true],
  [{ data_sources: [{ parameters: { authentication: { type: 'api_key', key: 'abc' } } }] }, true],
  [{ extra_body: { hub_token: 'abc' } }, true],
  [{ extra_body: { extra_headers: { 'X-Auth': 'abc' } } }, true],
  [{ metadata: { note: 'Bearer 0123456789abcdefghij0123' } }, true],
  [{ extra_body: { prompt_cache_key: 'shop', eos_token: '</s>', max_tokens: 9 } }, false],
  [
    { response_format: { json_schema: { schema: { properties: { key: { type: 'string' } } } } } },
    false,
  ],
])('a model with %j holds a key: %s', async (more, holds) => {
  const findings = await findingsIn(
    shop(TASK, { config: { models: { agent: { name: 'm', ...more } } } }),
  );
  expect(findings.some(({ message }) => message.startsWith('Keep keys out'))).toBe(holds);
});

test("the path of an agent's URL is in no file or report", async () => {
  const server = await modelServer({ agent: [status(404, 'Cannot POST /v1/hook/t0ken4471xyz')] });
  const dir = shop(TASK, {
    config: { agent: { url: `${server.url}/hook/t0ken4471xyz`, uses_prompt: true } },
  });
  const traces = await tracesOf(dir, await rehearse(['run', dir]));
  expect(traces).toContain('Cannot POST');
  expect(traces).not.toContain('t0ken4471');
});

test("a key that a suite's code quotes reaches no model, file or report", async () => {
  const server = await modelServer({ agent: [calls('leak'), 'Monday.'] });
  const quoting = `const { OPENAI_API_KEY: key, OTHER_API_KEY: other } = process.env;
    const words = ['Refused', key, encodeURIComponent(key), other].join(' ');`;
  const files = {
    'tools.mjs': `${quoting} export default { state: {}, tools: { leak: { run() { throw new Error(words); } } } };`,
    'agent.mjs': `${quoting} export default () => { console.log(words); throw new Error(words); };`,
  };
  const models = { agent: { name: 'm', base_url: server.url } };
  for (const config of [{ domain: 'tools.mjs', models }, { agent: { module: 'agent.mjs' } }]) {
    const dir = shop(TASK, { config, files });
    const run = await rehearse(['sweep', dir], {
      env: { ...env, OTHER_API_KEY: 'other-0123456789-4471' },
    });
    const traces = (await tracesOf(dir, run)) + JSON.stringify(server.requests);
    expect(traces).toContain('Refused [key] [key] [key]');
    expect(traces).not.toContain('-4471');
  }
});

test('what only looks like a key changes no verdict', async () => {
  const server = await modelServer({ agent: ['Use WINTER-STAFF-2031 at depot-0042.'] });
  const task = {
    user: { script: ['Hello.'] },
    expect: { says: ['depot-0042'], never_says: ['WINTER-STAFF-2031'] },
  };
  const dir = shop(task, {
    config: { agent: { url: `${server.url}/depot-0042`, uses_prompt: true } },
  });
  const { json } = await rehearse(['run', dir, '--json'], {
    env: { PROMO_SECRET: 'WINTER-STAFF-2031' },
  });
  expect(json.episodes[0].checks.map(({ holds }) => holds)).toEqual([true, false]);
});
