import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { explainError } from '../../src/base/text/setup-error';
import { REMEDIES } from '../../src/cli/access';
import { choose } from '../../src/models/endpoints';
import { listModels } from '../../src/models/servers/list-models';
import { serve } from '../runner/voice/support';
import { delta, status, stream } from '../support/model-server';
import { modelServer, playSuite } from '../support/play';
import { shop } from '../support/shop';
import { playOn, refusal, strict } from './support';

const KEY = 'key-0123456789';
const MEGABYTE = 'x'.repeat(2 ** 20);
const task = { user: { script: ['Cancel W1.'] } };

/** A body with no end, so a reader that went on would never finish. */
const endless = (code, type, piece) => (_, response) => {
  response.writeHead(code, { 'content-type': type });
  response.on('drain', () => response.write(piece)).write(piece);
};

describe('the size of a reply', () => {
  const event = (piece) => `data: ${JSON.stringify(delta(piece))}\n\n`;
  const packed = (_, response) => {
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(MEGABYTE.repeat(9)));
  };
  test.each([
    ['a body', endless(200, 'application/json', MEGABYTE), 8],
    ['a packed body', packed, 8],
    ["an error's body", endless(400, 'text/html', MEGABYTE), 8],
    ['one line of a stream', endless(200, 'text/event-stream', MEGABYTE), 8],
    ['streamed text', endless(200, 'text/event-stream', event({ content: MEGABYTE })), 8],
    ['a stream of comments', endless(200, 'text/event-stream', `:${MEGABYTE}\n\n`), 64],
  ])('%s past the limit is refused, and not asked for again', async (_, answer, most) => {
    const { verdict, reason, requests } = await playOn({}, { agent: [answer] });
    expect([verdict, requests.agent.length]).toEqual(['ungraded', 1]);
    expect(reason).toContain(`more than ${most} MB`);
  });

  test('a long reply arrives whole, with characters that straddle its pieces', async () => {
    const reasoning_content = '語'.repeat(2 ** 19);
    const { events } = await playOn({}, { agent: [{ content: 'Hm.', reasoning_content }] });
    expect(events.findLast(({ raw }) => raw).raw.reasoning_content === reasoning_content).toBe(
      true,
    );
  });

  test('holds for an agent behind HTTP, and for one in a function', async () => {
    const url = await serve(endless(200, 'text/plain', MEGABYTE));
    const files = { 'agent.js': "export default () => 'x'.repeat(9 * 2 ** 20);" };
    for (const agent of [{ url }, { module: 'agent.js' }]) {
      const [{ reason }] = await playSuite(shop(task, { config: { agent }, files }));
      expect(reason).toContain('more than 8 MB');
    }
  });
});

describe('a redirect', () => {
  const to = (location, code = 307) => status(code, '', { location });

  test.each([
    [{}, 307],
    [{ api_version: '1' }, 307],
    [{ api_version: '1' }, 302],
  ])('to another origin is not followed (%j, %i)', async (settings, code) => {
    const other = await modelServer({ agent: ['Hello.'] });
    const agent = [to(`${other.url}/chat/completions?token=${KEY}`, code)];
    const { reason } = await playOn(settings, { agent, key: KEY });
    expect(other.headers).toEqual([]);
    expect(reason).toContain(
      `answered with a redirect to ${other.url}/chat/completions, which was not`,
    );
  });

  test('is not followed for a list of models either', async () => {
    const other = await modelServer({});
    const url = await serve(to(`${other.url}/models`));
    expect([(await listModels(url, KEY)).names, other.headers]).toEqual([[], []]);
    expect((await listModels(other.url, KEY)).names).toEqual(['loopback-1']);
  });

  test('within the origin is followed, but not for ever', async () => {
    const agent = strict((_, { url }) => url !== '/moved' && to('/moved'));
    const { verdict, headers } = await playOn({}, { agent, key: KEY });
    expect([verdict, headers[1].authorization]).toEqual(['passed', `Bearer ${KEY}`]);
    expect((await playOn({}, { agent: [to('/again')] })).requests.agent).toHaveLength(6);
  });
});

test.each([
  ['an error', refusal(`Bad key ${KEY}`)],
  ['a stream', (_, response) => stream(response, [delta({ content: `I got ${KEY}` }, 'stop')])],
])('a key that a server quotes in %s is in no event', async (_, answer) => {
  const { events } = await playOn({}, { agent: [answer], key: KEY, onDraft: () => {} });
  expect(JSON.stringify(events)).toContain('[key]');
  expect(JSON.stringify(events)).not.toContain(KEY);
});

test.each([
  ['baseUrl', /^--base-url: /],
  ['storedUrl', /^The stored run's server: /],
  ['defaultBaseUrl', /^OPENAI_BASE_URL: /],
])('a bad address in %s is told with where it came from', async (key, message) => {
  const choosing = async () => choose('m', { [key]: 'no address' });
  expect(await choosing().catch((thrown) => explainError(thrown, REMEDIES))).toMatch(message);
});
