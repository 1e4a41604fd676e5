import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isOfModel } from '../../src/base/text/setup-error';
import { Meter } from '../../src/models/meter';
import { runsDir } from '../../src/store/paths';
import { rehearse } from '../support/cli';
import { status } from '../support/model-server';
import { modelServer } from '../support/play';
import { shop } from '../support/shop';
import { playOn } from './support';

const NGINX =
  '<html>\r\n<head><title>502 Bad Gateway</title></head>\r\n<body><center><h1>502 Bad Gateway</h1></center></body></html>';
const BAD = 'answered 400 (Bad Request)';

test.each([
  [502, NGINX, 'answered 502 (Bad Gateway): a web page titled "502 Bad Gateway".'],
  [500, '', 'answered 500 (Internal Server Error).'],
  [
    200,
    '<!DOCTYPE html><script>let a = {"b": 1}</script><title>Sign in</title>',
    'answered without a message: a web page titled "Sign in".',
  ],
  [200, { choices: [] }, 'answered without a message.'],
  [400, { code: 7, fields: { a: 1 } }, `${BAD}.`],
  [400, { errors: [{ message: 'No a' }, { message: 'No b' }] }, `${BAD}: No a; No b.`],
  [
    400,
    { detail: [{ loc: ['body', 'n'], msg: 'Field required', input: { a: 1 } }] },
    `${BAD}: Field required (body.n).`,
  ],
  [
    400,
    { error: { message: 'Provider error', metadata: { raw: '{"error": {"message": "No."}}' } } },
    `${BAD}: Provider error: No.`,
  ],
  [
    400,
    { error: { message: `Upstream said: ${NGINX}` } },
    `${BAD}: Upstream said: a web page titled "502 Bad Gateway".`,
  ],
  [
    400,
    { error: { message: `Error code: 400 - {'error': {'message': "It can't be", 'code': None}}` } },
    `${BAD}: Error code: 400 - It can't be.`,
  ],
  [400, '{"error": {"message": "Cut sho', `${BAD}: Cut sho.`],
  [400, { error: "Use one of ['a', 'b'] for <x>" }, `${BAD}: Use one of ['a', 'b'] for <x>.`],
])(
  'an answer of %d is told in a sentence, with no markup or data (%#)',
  async (code, body, cause) => {
    const { events } = await playOn({}, { agent: [status(code, body)] });
    const { detail } = events.find(({ type }) => type === 'ended');
    expect(detail.replace(/^m at \S+ /, '')).toBe(cause);
  },
);

test('the flag that sends a key is printed, and not stored', async () => {
  const { url } = await modelServer({ agent: [status(401)] });
  const dir = shop({ user: { script: ['Cancel W1.'] } });
  const { stderr } = await rehearse(['run', dir, '--model', 'm', '--base-url', url]);
  expect(stderr).toContain('--api-key-env');
  const [run] = readdirSync(runsDir(dir)).filter((name) => name.endsWith('.jsonl'));
  const stored = readFileSync(join(runsDir(dir), run), 'utf8');
  expect(stored).toContain('No key was sent');
  expect(stored).not.toMatch(/--[a-z]/);
});

test("a call that a stopped run refuses is the model's fault only if its server stopped the run", () => {
  const [limited, refused] = [new Meter(), new Meter()];
  limited.stop('It reached its limit.');
  refused.stop('It answered 401.', { type: 'stop' });
  expect([limited.refusal(), refused.refusal()].map(isOfModel)).toEqual([false, true]);
});
