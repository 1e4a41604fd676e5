// Usage: tsx scripts/fuzz.ts [--seed N] [--seconds N] [--reader PATTERN] [--case N]
// The cases run in a child process, so that one which hangs or uses up the memory is named too.
import { fork } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { attempt, bytesOf, type Case, casesOf, type Reader } from '../test/fuzz/reader';
import { READERS } from '../test/fuzz/readers';

const HANG_MS = 20_000;
const SLOW_MS = 5000;
/** Each reader gets this long in its turn, so that the quick ones see more cases. */
const TURN_MS = 200;

type Progress = { name: string; number: number; outcome: string; detail?: string };

const { values: flags } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    seconds: { type: 'string', default: '60' },
    reader: { type: 'string', default: '' },
    case: { type: 'string' },
  },
});
const seed = Number(flags.seed);
const chosen = Object.entries(READERS).filter(([name]) => new RegExp(flags.reader).test(name));

/** A case depends only on the seed and its number, and not on those before it. */
function caseOf(reader: Reader, number: number): Case {
  const [one] = fc.sample(casesOf(reader), { seed: seed * 1_000_003 + number, numRuns: 1 });
  return one as Case;
}

async function play(name: string, reader: Reader, number: number): Promise<void> {
  const tell = (outcome: string, detail?: string) =>
    new Promise((sent) => process.send?.({ name, number, outcome, detail }, sent));
  await tell('started');
  const start = performance.now();
  try {
    const outcome = await attempt(reader, caseOf(reader, number));
    if (performance.now() - start < SLOW_MS) await tell(outcome);
    else await tell('failed', `It took more than ${SLOW_MS} ms.`);
  } catch (thrown) {
    await tell('failed', thrown instanceof Error ? thrown.stack : String(thrown));
  }
}

async function work(): Promise<void> {
  if (flags.case) {
    for (const [name, reader] of chosen) await play(name, reader, Number(flags.case));
    return;
  }
  const played = new Map<string, number>();
  const end = Date.now() + Number(flags.seconds) * 1000;
  while (Date.now() < end) {
    for (const [name, reader] of chosen) {
      let number = played.get(name) ?? 0;
      for (const stop = Date.now() + TURN_MS; Date.now() < stop; )
        await play(name, reader, number++);
      played.set(name, number);
    }
  }
}

function printFailure({ name, number }: Progress, detail: string): void {
  const reader = READERS[name] as Reader;
  const one = caseOf(reader, number);
  const input = join(mkdtempSync(join(tmpdir(), 'rehearse-fuzz-')), basename(one.file));
  writeFileSync(input, bytesOf(reader, one));
  console.log(
    `${name}: ${detail
      .split('\n', 5)
      .map((line) => line.slice(0, 300))
      .join('\n')}`,
  );
  console.log(`  input: ${input}, by ${one.mutations.map(({ kind }) => kind).join(', ')}`);
  console.log(`  again: npm run fuzz -- --seed ${seed} --reader "^${name}$" --case ${number}\n`);
}

function supervise(): void {
  const execArgv = [...process.execArgv, '--max-old-space-size=1024'];
  const child = fork(__filename, process.argv.slice(2), { execArgv });
  const counts: Record<string, Record<string, number>> = {};
  const told = new Set<string>();
  let latest: Progress | undefined;
  let watchdog: NodeJS.Timeout | undefined;
  child.on('message', (progress: Progress) => {
    const { name, outcome, detail } = progress;
    latest = progress;
    watchdog = watchdog?.refresh() ?? setTimeout(() => child.kill('SIGKILL'), HANG_MS);
    if (outcome === 'started') return;
    const own = counts[name] ?? { read: 0, refused: 0, failed: 0 };
    counts[name] = { ...own, [outcome]: (own[outcome] ?? 0) + 1 };
    if (detail === undefined) return;
    // One bug fails many cases, so each place in the code is told once.
    const place = /^ +at .*/m.exec(detail)?.[0] ?? name;
    if (!told.has(place)) printFailure(progress, detail);
    told.add(place);
  });
  child.on('close', (code) => {
    clearTimeout(watchdog);
    if (code !== 0 && latest) printFailure(latest, 'It hung, or ended the process.');
    console.table(counts);
    process.exitCode = code === 0 && told.size === 0 ? 0 : 1;
  });
}

if (chosen.length === 0 || !Number.isInteger(seed) || !(Number(flags.seconds) > 0)) {
  console.error(
    `Give a whole --seed, some --seconds, and a --reader among: ${Object.keys(READERS).join(', ')}`,
  );
  process.exitCode = 2;
} else if (process.send) void work().then(() => process.disconnect());
else supervise();
