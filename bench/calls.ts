import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { storeDir } from '../src/store/paths';
import { startModelServer } from '../test/support/model-server';
import { type Figure, median, scratch, timed } from './measure';

const TASKS = 10;

interface Load {
  episodes: number;
  /** Each is one call, with the retail template's prompt and tools. */
  turns: number;
  concurrency: number;
  delayMs: number;
  rounds: number;
}

/** A sweep with its cache and store on, against a bare SDK loop that sends the same requests. Both are whole processes. */
export async function calls(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const turns of [1, 5]) {
    const { ours, bare, again } = await race({
      episodes: 1000 / turns,
      turns,
      concurrency: 4,
      delayMs: 0,
      rounds: 5,
    });
    figures.push(
      {
        work: `1,000 calls to an instant model, ${turns} an episode: a bare loop`,
        value: bare,
        unit: 'ms',
      },
      { work: '  the sweep, over that', value: ours / bare, unit: '×', goal: 1.25 },
      { work: '  the same sweep again', value: again, unit: 'calls', goal: 0 },
    );
  }
  for (const turns of [1, 5]) {
    const { ours, bare } = await race({
      episodes: 1000,
      turns,
      concurrency: 64,
      delayMs: 200,
      rounds: turns > 1 ? 1 : 3,
    });
    figures.push(
      {
        work: `1,000 episodes of ${turns} × 200 ms, 64 at a time: a bare loop`,
        value: bare,
        unit: 'ms',
      },
      {
        work: "  the sweep's throughput, of that",
        value: (100 * bare) / ours,
        unit: '%',
        goal: 97,
        atLeast: true,
      },
    );
  }
  return figures;
}

async function race({ episodes, turns, concurrency, delayMs, rounds }: Load) {
  const reply = 'That is done.';
  // This model fails the readers' exam at its first question, so that is the sweep's only other call.
  const server = await startModelServer({
    agent: [delayMs > 0 ? () => sleep(delayMs, reply) : reply],
  });
  const sent: unknown[] = server.requests.agent;
  const dir = scratch('templates/retail');
  const tasks = Array.from({ length: TASKS }, (_, task) => ({
    id: `task-${task}`,
    user: {
      script: Array.from({ length: turns }, (_, turn) => `Question ${turn} of task ${task}.`),
    },
    expect: { says: ['done'] },
  }));
  for (const name of ['pending', 'restraint']) rmSync(join(dir, `${name}.task.yaml`));
  writeFileSync(join(dir, 'delivered.task.yaml'), JSON.stringify({ tasks }));
  const flags = [
    '--model',
    'm',
    '--base-url',
    server.url,
    '--trials',
    String(episodes / TASKS),
    '--concurrency',
    String(concurrency),
  ];
  const sweep = () => timed('dist/cli.js', 'sweep', dir, ...flags);
  const requests = join(scratch(), 'requests.json');

  const times = { ours: [] as number[], bare: [] as number[] };
  for (let round = 0; round < rounds; round++) {
    rmSync(storeDir(dir), { recursive: true, force: true });
    const earlier = server.headers.length;
    times.ours.push((await sweep()).ms);
    const made = server.headers.length - earlier;
    if (sent.length !== episodes * turns || made > sent.length + 1)
      throw new Error(`The sweep made ${made} calls, ${sent.length} of them the agent's.`);
    writeFileSync(requests, pack(sent.splice(0)));
    times.bare.push(
      (await timed('bench/bare-loop.cjs', server.url, requests, String(concurrency))).ms,
    );
    sent.length = 0;
  }
  const before = server.headers.length;
  await sweep();
  await server.close();
  const again = server.headers.length - before;
  return { ours: median(times.ours), bare: median(times.bare), again };
}

/** Most requests are alike, and the bare loop should not spend its time on reading them. */
function pack(bodies: readonly unknown[]): string {
  const texts = bodies.map((body) => JSON.stringify(body));
  const distinct = [...new Set(texts)];
  return `{"bodies": [${distinct}], "order": [${texts.map((text) => distinct.indexOf(text))}]}`;
}
