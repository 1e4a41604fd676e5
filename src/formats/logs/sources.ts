// The bytes behind the paths that the user gave: files, folders, pipes and gzip.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import {
  closeSync,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  statSync,
  unlinkSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { MEGABYTE } from '../../base/data/memory';
import { cannotRead } from '../../base/input-file';

export interface Source {
  name: string;
  /** The same bytes at each call, even if the file has grown since. */
  chunks(): Iterable<Buffer>;
  size: number;
  /** Why its end is missing. */
  problem?: string;
}

/** A rotated file has a number or a date after its ending. */
const LOG = /\.(?:json|jsonl|ndjson|gz)(?:[.-][\d-]+)?$/i;
const MAX_INFLATED = 16 * MEGABYTE;
/** Node inflates a stream only asynchronously. */
const INFLATE = `process.stdin.pipe(require('zlib').createGunzip())
  .on('data', (bytes) => require('fs').writeFileSync(1, bytes))
  .on('error', (error) => { console.error(error.message); process.exitCode = 1; })`;

/** A text stands for a path that cannot be read. `spools` gains the descriptors that are to be closed, and `passedOver` the files that are no logs. */
export function sourcesOf(
  paths: readonly string[],
  spools: number[],
  passedOver: string[],
): (Source | string)[] {
  const seen = new Set<string>();
  let met = 0;
  const visit = (path: string, isNamed: boolean): (Source | string)[] => {
    try {
      const stats = path === '-' ? undefined : statSync(path);
      const real = stats?.isFile() || stats?.isDirectory() ? realpathSync(path) : resolve(path);
      if (!isNamed && !stats?.isDirectory() && !(stats?.isFile() && LOG.test(path))) {
        passedOver.push(path);
        return [];
      }
      if (seen.has(real) || !stats?.isDirectory()) met++;
      if (seen.has(real)) return [];
      seen.add(real);
      if (!stats?.isDirectory())
        return [inflated(stats?.isFile() ? fileAt(path, stats.size) : piped(path, spools), spools)];
      const before = met;
      const names = readdirSync(path).filter(
        (name) => !name.startsWith('.') && name !== 'node_modules',
      );
      const found = names.sort().flatMap((name) => visit(join(path, name), false));
      const isEmpty = isNamed && found.length === 0 && met === before;
      return isEmpty
        ? [`${path} holds no file that ends in .json, .jsonl, .ndjson or .gz.`]
        : found;
    } catch (thrown) {
      const isLinkToNothing =
        !isNamed && !LOG.test(path) && (thrown as NodeJS.ErrnoException).code === 'ENOENT';
      return isLinkToNothing ? [] : [cannotRead(path, thrown)];
    }
  };
  return paths.flatMap((path) => visit(path, true));
}

function fileAt(name: string, size: number): Source {
  function* chunks() {
    const descriptor = openSync(name, 'r');
    try {
      yield* chunksOf(descriptor, size);
    } finally {
      closeSync(descriptor);
    }
  }
  return { name, size, chunks };
}

function* chunksOf(descriptor: number, size: number): Generator<Buffer> {
  for (let at = 0; at < size; ) {
    const chunk = Buffer.allocUnsafe(Math.min(MEGABYTE, size - at));
    const read = readSync(descriptor, chunk, 0, chunk.length, at);
    if (read === 0) return;
    at += read;
    yield chunk.subarray(0, read);
  }
}

/** A private file that has no name, so that nothing is left of it however the process ends. */
function spool(spools: number[]): number {
  const path = join(tmpdir(), `rehearse-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  spools.push(descriptor);
  unlinkSync(path);
  return descriptor;
}

function spooled(name: string, descriptor: number): Source {
  const { size } = fstatSync(descriptor);
  return { name, size, chunks: () => chunksOf(descriptor, size) };
}

function piped(path: string, spools: number[]): Source {
  const from = path === '-' ? 0 : openSync(path, 'r');
  if (from !== 0) spools.push(from);
  const to = spool(spools);
  const chunk = Buffer.allocUnsafe(MEGABYTE);
  for (let read = -1; read !== 0; ) {
    try {
      read = readSync(from, chunk);
      writeFileSync(to, chunk.subarray(0, read));
    } catch (thrown) {
      const { code } = thrown as NodeJS.ErrnoException;
      // Windows ends a pipe with an error, and a pipe that does not block has one while it is empty.
      if (code === 'EOF') break;
      if (code !== 'EAGAIN') throw thrown;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
  return spooled(path === '-' ? 'stdin' : path, to);
}

function inflated(source: Source, spools: number[]): Source {
  const { name, size } = source;
  const [head] = source.chunks();
  if (head?.[0] !== 0x1f || head[1] !== 0x8b) return source;
  const whole = () =>
    gunzipSync(Buffer.concat([...source.chunks()]), { maxOutputLength: MAX_INFLATED });
  try {
    if (size < MAX_INFLATED) return { name, size: whole().length, chunks: () => [whole()] };
  } catch {
    // It is large or damaged, and what can be had of it is had below.
  }
  const [from, to] = [spool([]), spool(spools)];
  try {
    let at = 0;
    // Written by position, so that the child reads from the start.
    for (const chunk of source.chunks()) at += writeSync(from, chunk, 0, chunk.length, at);
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
    const { status, stderr, error } = spawnSync(process.execPath, ['-e', INFLATE], {
      stdio: [from, to, 'pipe'],
      env,
      encoding: 'utf8',
    });
    const cause = error?.message ?? /^(?:Error: )?([A-Za-z].*)$/m.exec(stderr)?.[1];
    return {
      ...spooled(name, to),
      ...(status !== 0 && { problem: `${name} cannot be unzipped to its end: ${cause}.` }),
    };
  } finally {
    closeSync(from);
  }
}
