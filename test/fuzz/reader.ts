import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { SetupError } from '../../src/base/text/setup-error';
import { SuiteFault } from '../../src/world/fault';
import { type Mutation, mutate, mutations } from './mutators';
import type { Files } from './samples';

export interface Reader {
  /** Each case damages one of these. */
  samples: Files;
  /** For a reader of files, what else is in their folder. */
  beside?: Files;
  read(input: Input): unknown;
}

export interface Input {
  bytes: Buffer;
  text: string;
  file: string;
  dir: string;
  path: string;
}

export interface Case {
  file: string;
  mutations: Mutation[];
}

export function casesOf({ samples }: Reader): fc.Arbitrary<Case> {
  return fc.record({ file: fc.constantFrom(...Object.keys(samples)), mutations });
}

export function bytesOf({ samples }: Reader, one: Case): Buffer {
  return mutate(one.file, samples[one.file] ?? '', one.mutations);
}

/** The words of a bug, which a `catch` may have dressed as a named problem. */
const BUG =
  /Cannot read properties|is not a function|is not iterable|Maximum call stack|Cannot convert|Cannot destructure|Invalid (array|string) length/;

export function demandNoBug(message: string): void {
  if (BUG.test(message)) throw new Error(`A message tells of a bug: ${message.slice(0, 300)}`);
}

/** The property: a reader gives a value or a named problem. Anything else is thrown. */
export async function attempt(reader: Reader, one: Case): Promise<'read' | 'refused'> {
  const { file } = one;
  const bytes = bytesOf(reader, one);
  const dir = reader.beside ? folderOf({ ...reader.beside, [file]: bytes }) : '';
  try {
    await reader.read({ bytes, text: bytes.toString(), file, dir, path: join(dir, file) });
    return 'read';
  } catch (thrown) {
    if (!(thrown instanceof SetupError || thrown instanceof SuiteFault)) throw thrown;
    demandNoBug(thrown.message);
    return 'refused';
  } finally {
    if (dir) rmSync(dir, { recursive: true, force: true });
  }
}

function folderOf(files: Files): string {
  const dir = mkdtempSync(join(tmpdir(), 'rehearse fuzz-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}
