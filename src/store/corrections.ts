import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { child, isObject, parseJson } from '../data/json';
import type { Correction } from '../mind/correction';
import { SetupError } from '../text/setup-error';
import { AppendLog } from './append-log';
import { storeOf } from './paths';

/** Raised only with a migration: stored labels must open in every later release. */
const VERSION = 1;

const fileOf = (suiteDir: string) => join(storeOf(suiteDir), 'labels.jsonl');

export function storeCorrection(suiteDir: string, correction: Correction): void {
  const log = new AppendLog(suiteDir, fileOf(suiteDir));
  // The break in front parts it from any line that a crash cut short.
  log.append(
    `\n${JSON.stringify({ version: VERSION, ...correction, at: new Date().toISOString() })}\n`,
  );
  log.close();
}

/** The user's labels for a suite's runs: the latest for each action. */
export async function readCorrections(suiteDir: string): Promise<Correction[]> {
  const text = await readFile(fileOf(suiteDir), 'utf8').catch(() => '');
  const latest = new Map<string, Correction>();
  for (const line of text.split('\n').map(parseJson)) {
    if (!isObject(child(line, 'labels'))) continue;
    if (child(line, 'version') !== VERSION)
      throw new SetupError(
        `${fileOf(suiteDir)} has labels of format version ${child(line, 'version')}. Update Rehearse to read them.`,
      );
    const { run, episode, action, labels } = line as unknown as Correction;
    latest.set(JSON.stringify([run, episode, action]), { run, episode, action, labels });
  }
  return [...latest.values()].filter(({ labels }) => Object.keys(labels).length > 0);
}
