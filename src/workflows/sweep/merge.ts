import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { SetupError } from '../../base/text/setup-error';
import { count, listOf } from '../../base/text/wording';
import type { RunEvent, RunHeader } from '../../events/events';
import { cellsOf, type Shard, showShard, sizeOf } from '../../events/matrix';
import { showDamage } from '../../metrics/caveats';
import type { RunSummary } from '../../metrics/ledger';
import { tallyOfRun } from '../../metrics/run-metrics';
import { newHeader } from '../../runner/header';
import { runsDir } from '../../store/paths';
import { RunWriter } from '../../store/run-writer';
import { findRun } from '../../store/runs';
import { claimedHeaderOf, StoredRun } from '../../store/stored-run';
import { differenceOf, isSweep, movedServer, type SweepHeader, serversOf } from './matrix';

interface ShardRun {
  run: StoredRun;
  header: SweepHeader;
  shard: Shard;
  bytes: number;
  /** It was only found in a folder, which may well hold older sweeps. */
  incidental: boolean;
}

/** Joins the shards of one sweep into a new run in `dir`. Each source is a run's id, its file, or a folder to search. */
export async function mergeShards(
  dir: string,
  sources: readonly string[],
): Promise<{ run: RunSummary; skipped: string[]; warnings: string[] }> {
  if (sources.length === 0 && !existsSync(runsDir(dir)))
    throw new SetupError(`${dir} has no stored runs. Name the shards' files, or a folder of them.`);
  const places = sources.length > 0 ? sources : [runsDir(dir)];
  const found = (await Promise.all(places.map((source) => shardRunsIn(dir, source)))).flat();
  // A shard that was resumed keeps its id and grows, so of two copies the longer is the newer.
  const parts = [...new Map(found.map((part) => [resolve(part.run.file), part])).values()].sort(
    (a, b) => b.header.id.localeCompare(a.header.id) || b.bytes - a.bytes,
  );
  const { chosen, warnings } = choose(parts);

  const preamble = await mergedPreamble(chosen);
  for (const part of chosen) {
    const run = await part.run.summary();
    const { ungraded } = tallyOfRun(run);
    const damage = showDamage(run);
    if (ungraded > 0)
      warnings.push(`${showShardRun(part)} has ${count(ungraded, 'ungraded episode')}.`);
    if (damage) warnings.push(`${showShardRun(part)}: ${damage}`);
  }
  const runs = chosen.map(({ run }) => run);
  const writer = await RunWriter.assemble(dir, mergedHeader(chosen), preamble, runs);
  writer.close();
  const skipped = [...new Set(chosen.flatMap((part) => part.header.skipped ?? []))];
  return { run: writer.summary(), skipped, warnings };
}

/** A shard's header, without what is that shard's alone. */
function mergedHeader(parts: readonly ShardRun[]): RunHeader {
  const [{ header }] = parts as [ShardRun];
  const servers = [...new Set(parts.flatMap((part) => serversOf(part.header)))];
  const isMixed = parts.some((part) => movedServer(header, part.header));
  const { type, version, id, startedAt, ...about } = header;
  const { shard, ...sweep } = header.sweep;
  const episodes = sizeOf(cellsOf(sweep));
  return newHeader({ ...about, sweep, ...(isMixed && { servers }), episodes });
}

/** The shards' prompts and tasks, each once. */
async function mergedPreamble(parts: readonly ShardRun[]): Promise<RunEvent[]> {
  const preambles = await Promise.all(parts.map(({ run }) => run.preamble()));
  const events = preambles.flat().filter(({ type }) => type !== 'run' && type !== 'budget');
  const keyOf = (event: RunEvent) => `${event.type} ${'id' in event ? event.id : ''}`;
  return [...new Map(events.map((event) => [keyOf(event), event])).values()];
}

function showShardRun({ shard, run }: ShardRun): string {
  return `Shard ${showShard(shard)} (${run.file})`;
}

/** The sweep meant is the one that most of the named shards are of, or else the newest that was found. */
function choose(parts: readonly ShardRun[]): { chosen: ShardRun[]; warnings: string[] } {
  const differenceFrom = (part: ShardRun, to: ShardRun) =>
    differenceOf(part.header, to.header) ??
    (part.shard.of === to.shard.of ? undefined : 'its number of shards');
  const support = (part: ShardRun) =>
    parts.filter((other) => !other.incidental && !differenceFrom(other, part)).length;
  const [meant] = parts.toSorted((a, b) => support(b) - support(a));
  if (!meant) throw new SetupError('There are no shards to merge.');

  const chosen = new Map<number, ShardRun>();
  const problems: string[] = [];
  const warnings: string[] = [];
  for (const part of parts) {
    const name = showShardRun(part);
    const difference = differenceFrom(part, meant);
    if (difference)
      (part.incidental ? warnings : problems).push(
        `${name} is of another sweep than ${meant.run.file}: it differs in ${difference}.`,
      );
    else if (chosen.has(part.shard.index))
      warnings.push(`${name} is passed over for a newer run of that shard.`);
    else chosen.set(part.shard.index, part);
  }
  const { of } = meant.shard;
  const missing = Array.from({ length: of }, (_, at) => ({ index: at + 1, of })).filter(
    ({ index }) => !chosen.has(index),
  );
  if (missing.length > 0) {
    const names = listOf(missing.map(showShard), 'and');
    problems.push(
      missing.length > 1 ? `Shards ${names} are missing.` : `Shard ${names} is missing.`,
      ...warnings,
    );
  }
  if (problems.length > 0) throw new SetupError(`Nothing was merged.\n${problems.join('\n')}`);
  return { chosen: [...chosen.values()].sort((a, b) => a.shard.index - b.shard.index), warnings };
}

async function shardRunsIn(dir: string, source: string): Promise<ShardRun[]> {
  const incidental = (await stat(source).catch(() => undefined))?.isDirectory() ?? false;
  const files = incidental ? await runFilesIn(source) : [await findRun(dir, source)];
  const parts: ShardRun[] = [];
  for (const file of files) {
    if (!(await claimedHeaderOf(file))) continue;
    const run = new StoredRun(file);
    // A run that cannot be opened may be the very shard that is meant, so it stops the merge.
    const header = await run.header();
    if (!isSweep(header) || !header.sweep.shard) continue;
    const { size: bytes } = await stat(file);
    parts.push({ run, header, shard: header.sweep.shard, bytes, incidental });
  }
  if (parts.length > 0) return parts;
  throw new SetupError(
    `${source} ${incidental ? 'holds no' : 'is not a'} shard. A shard is the file that one part of a sweep stores in .rehearse/runs.`,
  );
}

async function runFilesIn(folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && !['node_modules', '.git'].includes(entry.name))
      files.push(...(await runFilesIn(path)));
    else if (/\.jsonl$/i.test(entry.name)) files.push(path);
  }
  return files;
}
