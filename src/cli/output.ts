import { relative, resolve, sep } from 'node:path';
import { styleText } from 'node:util';
import type { Finding } from '../text/finding';
import { count } from '../text/wording';

export type Colour = 'red' | 'green' | 'yellow' | 'dim' | 'bold';

/** Models write what they like, and a terminal would obey the control characters in it. */
export function plain(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

export function paint(colour: Colour, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, text) : text;
}

export function printResult(lines: readonly string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

export function printJson(document: object): void {
  const indented = (value: unknown, depth: number) =>
    JSON.stringify(value, null, 2).replaceAll('\n', `\n${'  '.repeat(depth)}`);
  const entries = Object.entries({ version: 1, ...document }).filter(
    ([, value]) => value !== undefined,
  );
  for (const [at, [key, value]] of entries.entries()) {
    const lead = `${at === 0 ? '{' : ','}\n  ${JSON.stringify(key)}: `;
    if (!Array.isArray(value) || value.length === 0)
      process.stdout.write(lead + indented(value, 1));
    else {
      // Ten thousand episodes are not made into one string.
      for (const [index, item] of value.entries())
        process.stdout.write(`${index === 0 ? `${lead}[` : ','}\n    ${indented(item, 2)}`);
      process.stdout.write('\n  ]');
    }
  }
  process.stdout.write('\n}\n');
}

export function printProgress(line: string): void {
  process.stderr.write(`${plain(line)}\n`);
}

/** Paths are printed from the current folder, so that a terminal can open them. */
export function showFile(suiteDir: string, file: string): string {
  const path = resolve(suiteDir, file);
  const near = relative(process.cwd(), path) || '.';
  return near.split(sep)[0] === '..' ? path : near;
}

export function showFinding(
  suiteDir: string,
  { file, line, column, severity, message, rule }: Finding,
): string {
  return plain(`${showFile(suiteDir, file)}:${line}:${column}: ${severity}: ${message} [${rule}]`);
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
