import { readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newId, runFile } from '../src/store/paths';
import { listRuns } from '../src/store/runs';
import { loopingSuite } from './long-episode';
import { type Figure, node, scratch, timed } from './measure';

const HOUR_MS = 3_600_000;

type Job = (size: number) => string[] | Promise<string[]>;

const JOBS: [what: string, size: number, job: Job][] = [
  ['tasks', 300, (tasks) => ['run', shop({ tasks })]],
  ['turns', 20, (turns) => ['run', loopingSuite(turns)]],
  ['rules', 100, (rules) => ['run', shop({ tasks: 50, rules })]],
  ['stored runs', 100, async (runs) => ['cover', await withRuns(runs)]],
];

/** Whole commands, offline, at one size and at ten times that. */
export async function scaling(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [what, size, job] of JOBS) {
    const small = await timed('dist/cli.js', ...(await job(size)));
    const large = await timed('dist/cli.js', ...(await job(10 * size)));
    const work = `${10 * size} ${what} over ${size}: time`;
    figures.push(
      { work, value: large.ms / small.ms, unit: '×', goal: 10 },
      { work: '  peak memory', value: large.megabytes / small.megabytes, unit: '×', goal: 10 },
    );
  }
  return figures;
}

function shop({ tasks, rules = 0 }: { tasks: number; rules?: number }): string {
  const dir = scratch('templates/blank');
  const write = (file: string, key: string, length: number, entry: (at: number) => object) =>
    writeFileSync(
      join(dir, file),
      JSON.stringify({ [key]: Array.from({ length }, (_, at) => entry(at)) }, null, 1),
    );
  rmSync(join(dir, 'shop.task.yaml'));
  write('many.task.yaml', 'tasks', tasks, (at) => ({
    id: `cancel-${at}`,
    user: {
      goal: 'Cancel your order.',
      knows: { email: 'customer@example.com', order_id: 'A-1001' },
    },
    expect: { actions: [{ tool: 'cancel_order', args: { order_id: 'A-1001' } }] },
  }));
  if (rules > 0)
    write('many.rules.yaml', 'rules', rules, (at) => ({
      id: `spares-${at}`,
      check: `calls.of("cancel_order").all(c, c.args.order_id != "B-${at}")`,
    }));
  return dir;
}

/** Copies of one offline run of the retail template's 16 tasks, an hour apart. Nothing has counted them before. */
export async function withRuns(count: number): Promise<string> {
  const dir = scratch('templates/retail');
  node('dist/cli.js', 'run', dir);
  const [first = ''] = await listRuns(dir);
  const text = readFileSync(runFile(dir, first), 'utf8');
  for (let age = 1; age < count; age++) {
    const time = new Date(Date.now() - age * HOUR_MS);
    const file = runFile(dir, newId(time));
    writeFileSync(file, text.replace(/"(startedAt|at)":"[^"]*"/g, `"$1":"${time.toISOString()}"`));
    utimesSync(file, time, time);
  }
  return dir;
}
