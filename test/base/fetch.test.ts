import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Engine } from '../../src/views/worker/engine';
import { rehearse } from '../support/cli';
import { status } from '../support/model-server';
import { shop } from '../support/shop';
import { ROOT } from '../support/workspace';

const answer = status(200, { choices: [{ message: { content: 'On Tuesday.' } }] });
const NO_PROXIES = {
  no_proxy: '',
  NO_PROXY: '',
  http_proxy: '',
  https_proxy: '',
  HTTP_PROXY: '',
  HTTPS_PROXY: '',
};

async function listen(server) {
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}

/** A proxy that answers plain requests itself, and leads every tunnel to `port` on loopback. */
async function startProxy(port?) {
  const asked = [];
  const proxy = createServer((request, response) => {
    asked.push(request);
    answer(request, response);
  }).on('connect', (request, socket) => {
    asked.push(request);
    if (!port) return void socket.end('HTTP/1.1 407 Who are you\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const onward = connect(port, '127.0.0.1');
    for (const end of [socket, onward]) end.on('error', () => {});
    socket.pipe(onward).pipe(socket);
  });
  return { address: `127.0.0.1:${await listen(proxy)}`, asked };
}

const suite = () => shop({ user: { script: ['When?'] }, expect: { says: ['Tuesday'] } });
const run = (url, env) =>
  rehearse(['run', suite(), '--model', 'm', '--base-url', url], { env: { ...NO_PROXIES, ...env } });

test('a request goes through the proxy, with its password, also when it has no scheme', async () => {
  const { address, asked } = await startProxy();
  const { code } = await run('http://models.test/v1', { HTTP_PROXY: `ann:open-9@${address}` });
  expect([code, asked[0].url, asked[0].headers['proxy-authorization']]).toEqual([
    0,
    'http://models.test/v1/chat/completions',
    `Basic ${btoa('ann:open-9')}`,
  ]);
});

test.each(['127.0.0.1', 'localhost'])('%s is never proxied', async (host) => {
  const { address, asked } = await startProxy();
  const port = await listen(createServer(answer));
  const { code } = await run(`http://${host}:${port}/v1`, { HTTP_PROXY: `http://${address}` });
  expect([code, asked]).toEqual([0, []]);
});

test("a company's certificate fails once with advice, and works when the advice is taken", async () => {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(suite(), name));
  const request =
    'req -x509 -newkey rsa:2048 -nodes -subj /CN=models.test -addext subjectAltName=DNS:models.test';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' });
  const secure = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, answer);
  const { address, asked } = await startProxy(await listen(secure));
  const env = { HTTPS_PROXY: `http://${address}` };

  const refused = await run('https://models.test/v1', env);
  expect(refused.stdout).toContain('NODE_EXTRA_CA_CERTS');
  expect(asked.map(({ url }) => url)).toEqual(['models.test:443']);
  expect((await run('https://models.test/v1', { ...env, NODE_EXTRA_CA_CERTS: cert })).code).toBe(0);
});

test('a proxy that refuses is named as the cause', async () => {
  const { address, asked } = await startProxy();
  const { stdout } = await run('https://models.test/v1', { HTTPS_PROXY: `http://${address}` });
  expect([stdout, asked.length]).toEqual([expect.stringMatching(/407.*check HTTPS_PROXY/s), 1]);
});

test("the editor's worker uses the proxy that it is given", async () => {
  const { address, asked } = await startProxy();
  const engine = new Engine(join(ROOT, 'dist/worker.js'), {}, () => ({ http_proxy: address }));
  onTestFinished(() => engine.dispose());
  const overrides = { model: 'm', baseUrl: 'http://models.test/v1' };
  await engine.ask('run', { dir: suite(), unsaved: {}, overrides, keys: {}, selection: {} });
  expect(asked[0].url).toBe('http://models.test/v1/chat/completions');
});
