import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { limitLoads } from '../../src/suite/bounds';
import { pageFor } from '../../src/views/panel/panel-view';
import { Engine } from '../../src/views/worker/engine';
import { idOfServer } from '../../src/world/mcp/server';
import { rehearse } from '../support/cli';
import { modelServer } from '../support/play';
import { shop } from '../support/shop';
import { ROOT, workspace, write } from '../support/workspace';
import { httpShop, logOf, program, servedShop } from '../world/mcp/support';

vi.mock('vscode', () => ({ Uri: { joinPath: (base, name) => `${base}/${name}` } }));

const PRIVATE = 'the private words';
const LOG = JSON.stringify({
  messages: [
    { role: 'user', content: 'Hello.' },
    { role: 'assistant', content: 'Hello.' },
  ],
});

function startEngine() {
  const engine = new Engine(join(ROOT, 'dist/worker.js'));
  onTestFinished(() => engine.dispose());
  return engine;
}

describe('in Restricted Mode', () => {
  const inspect = (dir, folders, unsaved = {}) =>
    startEngine().ask('inspect', { dir, unsaved, trusted: false, permissions: { folders } });
  const domain = (text) => ({
    'suite/rehearse.yaml': 'prompt: prompt.md\ndomain: a.domain.yaml',
    'suite/a.domain.yaml': text,
  });

  test.each([
    ['prompt', () => ({ 'suite/rehearse.yaml': 'prompt: ../suite-2/a.json' })],
    ['an absolute path', (top) => ({ 'suite/rehearse.yaml': `prompt: ${top}/suite-2/a.json` })],
    ['a link', () => ({ 'suite/rehearse.yaml': 'prompt: link.md' })],
    ['a linked folder', () => ({ 'suite/rehearse.yaml': 'prompt: linked/a.json' })],
    ['state', () => domain('state: ../suite-2/a.json')],
    ['import', () => domain('import: ../suite-2/a.json')],
    [
      'weights',
      () => ({ 'suite/rehearse.yaml': 'prompt: prompt.md\nmind: { weights: ../suite-2/a.json }' }),
    ],
  ])('nothing outside the workspace is read through %s', async (_, files) => {
    const top = workspace({
      'suite/prompt.md': 'Help.',
      'suite-2/a.json': JSON.stringify({ name: 'a', description: PRIVATE }),
    });
    write(top, files(top));
    const [dir, other] = [join(top, 'suite'), join(top, 'suite-2')];
    symlinkSync(join(other, 'a.json'), join(dir, 'link.md'));
    symlinkSync(other, join(dir, 'linked'));
    const refusals = ({ findings }) => findings.filter(({ rule }) => rule === 'outside-workspace');

    const outline = await inspect(dir, [dir], { [join(other, 'a.json')]: PRIVATE });
    expect(refusals(outline)).toHaveLength(1);
    expect(JSON.stringify(outline)).not.toContain(PRIVATE);
    expect(refusals(await inspect(dir, [dir, other]))).toEqual([]);
  });

  test('a workspace that is itself reached through a link can be read', async () => {
    const dir = join(workspace(), 'link');
    symlinkSync(shop(), dir);
    expect((await inspect(dir, [dir])).findings).toEqual([]);
  });
});

test('a trusted editor starts only the server that was allowed, and not at each keystroke', async () => {
  const dir = servedShop(program());
  const engine = startEngine();
  const inspect = (servers, more) =>
    engine.ask('inspect', { dir, unsaved: {}, trusted: true, permissions: { servers }, ...more });
  const starts = () => logOf(dir).starts.length;

  const [{ server, allowed }] = (await inspect([])).servers;
  expect([allowed, starts()]).toEqual([false, 0]);

  const servers = [idOfServer(server)];
  await inspect(servers);
  expect([(await inspect(servers)).findings, starts()]).toEqual([[], 1]);
  await inspect(servers, { relist: true });
  expect(starts()).toBe(2);

  const file = join(dir, 'shop.domain.yaml');
  for (const mcp of [
    program('--ban'),
    { ...program(), pass_env: ['HOME'] },
    { ...program(), env: { A: 'b' } },
  ]) {
    const edited = await inspect(servers, { unsaved: { [file]: JSON.stringify({ mcp }) } });
    expect(edited.servers).toMatchObject([{ allowed: false }]);
  }
  expect(logOf(dir)).toMatchObject({ starts: { length: 2 }, calls: [] });
});

test("a job on another of the editor's threads cannot start a server that was not allowed", async () => {
  const dir = servedShop(program());
  limitLoads({ servers: [] });
  onTestFinished(() => limitLoads({}));
  const input = { dir, unsaved: {}, overrides: {}, keys: {}, selection: {} };
  await expect(startEngine().ask('run', input)).rejects.toThrow('cannot run');
  expect(logOf(dir).starts).toEqual([]);
});

test('lint and score start nothing, contact nothing and run no module', async () => {
  const { url, requests } = await httpShop();
  const dir = servedShop([program(), { url }]);
  const coded = shop({}, { config: { domain: 'own.cjs' } });
  write(coded, { 'own.cjs': "require('fs').writeFileSync(__dirname + '/ran', '')" });
  for (const cwd of [dir, coded]) {
    write(cwd, { 'log.json': LOG });
    expect((await rehearse(['lint'], { cwd })).stdout).toMatch(/is not (started|loaded) here/);
    expect((await rehearse(['score', 'log.json', '--task', 'a'], { cwd })).code).toBe(3);
  }
  expect([logOf(dir).starts, requests, existsSync(join(coded, 'ran'))]).toEqual([[], [], false]);
});

test('a review and a score read no prompt from outside the project', async () => {
  const server = await modelServer({ agent: ['{"findings": []}'] });
  const top = workspace({
    'private.md': PRIVATE,
    'clone/.git/HEAD': '',
    'clone/shared.md': 'The shared words.',
    'clone/suite/log.json': LOG,
    'clone/suite/rehearse.yaml': `
      prompt: [../shared.md, ../../private.md]
      models: { agent: { name: m, base_url: "${server.url}" } }`,
  });
  const cwd = join(top, 'clone/suite');
  symlinkSync(join(top, 'private.md'), join(cwd, 'link.prompt.md'));
  const refusal = 'Cannot read ../../private.md: it is outside the workspace';
  expect((await rehearse(['lint', '--review'], { cwd })).stdout).toContain(refusal);
  expect((await rehearse(['score', 'log.json'], { cwd })).stderr).toContain(refusal);
  expect(JSON.stringify(server.requests)).toContain('The shared words.');
  expect(JSON.stringify(server.requests)).not.toContain(PRIVATE);
});

test("a review sends a key to the suite's server only once the user names it", async () => {
  const server = await modelServer({ agent: ['{"findings": []}'] });
  const agent = { name: 'm', base_url: server.url, api_key_env: 'TEAM_KEY' };
  const options = { cwd: shop({}, { config: { models: { agent } } }), env: { TEAM_KEY: 'k-123' } };
  const { code, stderr } = await rehearse(['lint', '--review'], options);
  expect([code, stderr, server.headers]).toEqual([2, expect.stringContaining('TEAM_KEY'), []]);
  await rehearse(['lint', '--review', '--base-url', server.url], options);
  expect(server.headers[0].authorization).toBe('Bearer k-123');
});

test('offline work opens no connection and starts no program', async () => {
  const dir = shop();
  const notes = join(dir, 'notes');
  write(dir, {
    notes: '',
    'watch.cjs': `
      for (const [owner, name] of [
        [require('net').Socket.prototype, 'connect'],
        [require('dgram').Socket.prototype, 'send'],
        [require('child_process').ChildProcess.prototype, 'spawn'],
      ]) {
        const original = owner[name];
        owner[name] = function (...given) {
          require('fs').appendFileSync(${JSON.stringify(notes)}, name + ' ');
          return original.apply(this, given);
        };
      }`,
  });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(dir, 'watch.cjs'))}` };
  for (const command of ['check', 'lint', 'run', 'sweep', 'report'])
    expect((await rehearse([command], { cwd: dir, env })).code).toBeLessThan(2);
  expect(readFileSync(notes, 'utf8')).toBe('');

  // The watcher does see a connection when there is one.
  const { url } = await modelServer({});
  await rehearse(['run', '--model', 'm', '--base-url', url], { cwd: dir, env });
  expect(readFileSync(notes, 'utf8')).toContain('connect');
});

test("the panel's policy allows its own script, style sheet and sound, and nothing else", () => {
  const page = () => pageFor({ cspSource: 'own:', asWebviewUri: String }, 'dist');
  const html = page();
  const [, nonce] = /<script nonce="([^"]+)" src="dist\/panel.js">/.exec(html);
  expect(/Security-Policy" content="([^"]+)"/.exec(html)[1].split('; ')).toEqual([
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    'media-src blob:',
    'style-src own:',
    `script-src 'nonce-${nonce}'`,
  ]);
  expect(page()).not.toContain(nonce);
});
