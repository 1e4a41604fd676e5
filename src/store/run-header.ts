import { open } from 'node:fs/promises';
import { child, type Json } from '../base/data/json';
import { SetupError } from '../base/text/setup-error';
import { FORMAT_VERSION } from '../events/events';
import { MAX_LINE_BYTES, parseLine } from './lines';

/** Empty if the file cannot be read. */
async function firstLineOf(path: string): Promise<string> {
  const file = await open(path).catch(() => undefined);
  try {
    for await (const line of file?.readLines({ end: MAX_LINE_BYTES }) ?? [])
      return line.replace(/^\uFEFF/, '');
    return '';
  } catch {
    return '';
  } finally {
    await file?.close();
  }
}

/** The first line, if it says that it starts a run. Only `type` and `version` hold in every format. */
export async function claimedHeaderOf(path: string): Promise<Json | undefined> {
  const line = parseLine(await firstLineOf(path));
  return child(line, 'type') === 'run' ? line : undefined;
}

export function demandKnownVersion(file: string, header: Json | undefined): void {
  const version = child(header, 'version');
  if (version === 1 || version === FORMAT_VERSION) return;
  throw new SetupError(
    typeof version === 'number' && version > FORMAT_VERSION
      ? `${file} has format version ${version}. Update Rehearse to open it.`
      : `${file}:1: this line is damaged: it names no format version.`,
  );
}

/** Says why a file does not start as a run does. A line that does start one was kept from being read by its encoding or by its ending. */
export async function notARun(file: string): Promise<SetupError> {
  const line = await firstLineOf(file);
  const refusal = (advice = '') => new SetupError(`${file} is not a stored run.${advice}`);
  if (line.includes('"\0t\0y\0p\0e\0"')) return refusal(' It is in UTF-16: save it as UTF-8.');
  if (child(parseLine(line), 'type') !== 'run') return refusal();
  return refusal(' Its lines end in CR alone: save it with LF or CRLF.');
}
