import { createReadStream } from 'node:fs';

export interface StoredLine {
  text: string;
  /** Its bytes in the file, with its line break. */
  from: number;
  to: number;
}

const NEWLINE = 0x0a;

/**
 * The whole lines of a file from byte `start` up to `end`, a batch at a time. A last line with no
 * break is left out: its writer was killed, or is still at work. A byte-order mark is dropped.
 */
export async function* linesOf(
  file: string,
  start = 0,
  end = Number.POSITIVE_INFINITY,
): AsyncGenerator<StoredLine[]> {
  let rest: Buffer = Buffer.alloc(0);
  let from = start;
  if (end <= start) return;
  for await (const chunk of createReadStream(file, {
    start,
    end: end - 1,
    highWaterMark: 2 ** 20,
  })) {
    const bytes = rest.length > 0 ? Buffer.concat([rest, chunk]) : (chunk as Buffer);
    const lines: StoredLine[] = [];
    let at = 0;
    for (let stop = bytes.indexOf(NEWLINE); stop >= 0; stop = bytes.indexOf(NEWLINE, at)) {
      const to = from + stop + 1 - at;
      const text = bytes.toString('utf8', at, stop);
      lines.push({ text: from === 0 ? text.replace(/^\uFEFF/, '') : text, from, to });
      [at, from] = [stop + 1, to];
    }
    rest = bytes.subarray(at);
    yield lines;
  }
}
