import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { relative, resolve, sep } from 'node:path';
import { styleText } from 'node:util';
import { isGeneratorObject } from 'node:util/types';
import type { Finding } from '../base/text/finding';
import { printable, printableJson } from '../base/text/printable';
import { count } from '../base/text/wording';

export const EXIT = { passed: 0, failed: 1, badInput: 2, ungraded: 3 } as const;

/** A line of text, or none. */
export type Line = string | false | undefined;

const COLOURS = ['red', 'green', 'yellow', 'dim', 'bold'] as const;
type Colour = (typeof COLOURS)[number];

/** Colours travel as code points that Unicode sets aside for a program's own use, since `printable` lets no escape through. */
const PAINTED = /\uFDD0(\d)([^\uFDD0\uFDD1]*)\uFDD1/g;

export function paint(colour: Colour, text: string): string {
  const hasColours = process.stdout.isTTY && process.stdout.hasColors();
  return hasColours ? `\uFDD0${COLOURS.indexOf(colour)}${text}\uFDD1` : text;
}

export function printResult(lines: readonly string[]): void {
  const painted = (_: string, colour: string, text: string) =>
    styleText(COLOURS[Number(colour)] ?? 'dim', text);
  const text = printable(`${lines.join('\n')}\n`);
  writeOut(process.stdout.isTTY ? text.replace(PAINTED, painted) : text);
}

/** For text that is already printable. A failure is an `error` event of stdout. */
export function writeOut(text: string): void {
  if (process.stdout instanceof Socket) return void process.stdout.write(text);
  try {
    // Node's stream over a file does not notice a write that the disk took only in part.
    writeFileSync(1, text);
  } catch (thrown) {
    (process.stdout as Socket).emit('error', thrown);
  }
}

export function printJson(document: object): void {
  const indented = (value: unknown, depth: number) =>
    printableJson(value).replaceAll('\n', `\n${'  '.repeat(depth)}`);
  const entries = Object.entries({ version: 1, ...document }).filter(
    ([, value]) => value !== undefined,
  );
  for (const [at, [key, value]] of entries.entries()) {
    const lead = `${at === 0 ? '{' : ','}\n  ${JSON.stringify(key)}: `;
    if (!Array.isArray(value) && !isGeneratorObject(value)) writeOut(lead + indented(value, 1));
    else {
      // Ten thousand episodes are not made into one string.
      let items = 0;
      for (const item of value as Iterable<unknown>)
        writeOut(`${items++ === 0 ? `${lead}[` : ','}\n    ${indented(item, 2)}`);
      writeOut(items === 0 ? `${lead}[]` : '\n  ]');
    }
  }
  writeOut('\n}\n');
}

export function printProgress(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

/** Paths are printed from the current folder, so that a terminal can open them. */
export function showFile(suiteDir: string, file: string): string {
  const path = resolve(suiteDir, file);
  const near = relative(process.cwd(), path) || '.';
  return near.split(sep)[0] === '..' ? path : near;
}

export function showWritten(suiteDir: string, files: readonly string[]): string[] {
  return files.map((file) => `Wrote ${showFile(suiteDir, file)}`);
}

export function showFinding(
  suiteDir: string,
  { file, line, column, severity, message, rule }: Finding,
): string {
  return `${showFile(suiteDir, file)}:${line}:${column}: ${severity}: ${message} [${rule}]`;
}

export function showFindingCounts(findings: readonly Finding[]): string {
  const counted = (wanted: string) =>
    count(findings.filter(({ severity }) => severity === wanted).length, wanted);
  return `${counted('error')}, ${counted('warning')}`;
}

/** A path as it is typed in a command. */
export function quoted(path: string): string {
  return /\s/.test(path) ? `"${path}"` : path;
}

/** A command on a stored run, as it is typed from here. */
export function showRunCommand(suiteDir: string, command: string, run: string): string {
  const suite = showFile(suiteDir, '');
  return `rehearse ${command} ${run}${suite === '.' ? '' : ` --suite ${quoted(suite)}`}`;
}

/** The sections that have any lines, with a blank line between them. */
export function spaced(sections: readonly (readonly Line[])[]): string[] {
  return sections
    .map((lines) => lines.filter((line) => typeof line === 'string'))
    .filter((lines) => lines.length > 0)
    .flatMap((lines, at) => (at > 0 ? ['', ...lines] : lines));
}

/** A line for each row, with every column as wide as its widest cell. */
export function table(
  rows: readonly (readonly string[])[],
  { gap = '  ', figures = false } = {},
): string[] {
  const widths = rows[0]?.map((_, at) => Math.max(...rows.map((row) => row[at]?.length ?? 0)));
  // Figures line up on the right, beside their labels in the first column.
  const padded = (cell: string, at: number) =>
    figures && at > 0 ? cell.padStart(widths?.[at] ?? 0) : cell.padEnd(widths?.[at] ?? 0);
  return rows.map((row) => row.map(padded).join(gap).trimEnd());
}
