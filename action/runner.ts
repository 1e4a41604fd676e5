// What GitHub's runner reads: its environment files, and commands on stdout.

import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { printable } from '../src/base/text/printable';
import { SetupError } from '../src/base/text/setup-error';

export interface Annotation {
  level: 'error' | 'warning' | 'notice';
  message: string;
  title?: string;
  /** From the repository's root. */
  file?: string;
  line?: number;
}

export function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new SetupError(`${name} is not set. This runs only as a step of action.yml.`);
  return value;
}

export function setOutputs(outputs: Record<string, string | number>): void {
  const end = randomUUID();
  for (const [name, value] of Object.entries(outputs))
    appendFileSync(variable('GITHUB_OUTPUT'), `${name}<<${end}\n${value}\n${end}\n`);
}

export function annotate({ level, message, title = 'Rehearse', file, line }: Annotation): void {
  const escaped = (text: string, signs: RegExp) =>
    printable(text).replace(signs, encodeURIComponent);
  const properties = Object.entries({ title, file, line }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${escaped(String(value), /[%\r\n:,]/g)}`,
  );
  console.log(`::${level} ${properties.join(',')}::${escaped(message, /[%\r\n]/g)}`);
}

/** The runner obeys nothing that is printed on stdout during `work`. */
export async function withoutCommands<Result>(work: () => Promise<Result>): Promise<Result> {
  const token = randomUUID();
  console.log(`::stop-commands::${token}`);
  try {
    return await work();
  } finally {
    console.log(`\n::${token}::`);
  }
}
