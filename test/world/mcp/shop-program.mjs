// The shop over stdio. It notes its start and each call in log.jsonl, in the folder that it runs in.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { shopServer } from './shop-server.mjs';

const log = (entry) => appendFileSync('log.jsonl', `${JSON.stringify(entry)}\n`);
const STUBBORN = "process.on('SIGTERM', () => {}); setTimeout(() => {}, 60_000);";
const pids = [process.pid];
if (process.argv.includes('--banner')) console.log('Shop server is up!');
if (process.argv.includes('--stubborn')) {
  // It ignores both the end of its input and SIGTERM, and so does a child of its own.
  process.on('SIGTERM', () => {});
  setTimeout(() => {}, 60_000);
  pids.push(spawn(process.execPath, ['-e', STUBBORN], { stdio: 'ignore' }).pid);
}
log({ pids, variables: Object.keys(process.env) });
const shop = () => shopServer(log, () => process.env.SHOP_KEY);
if (process.argv.includes('--newest')) serveStdio(shop, { legacy: 'reject' });
else await shop().connect(new StdioServerTransport());
