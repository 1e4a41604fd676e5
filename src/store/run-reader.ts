import { open, readdir, readFile } from 'node:fs/promises';
import { child, isObject, parseJson } from '../data/json';
import { FORMAT_VERSION, type RunEvent, type RunHeader } from '../events/events';
import { absorb, emptyRun, type Run } from '../events/run';
import { SetupError } from '../text/setup-error';
import { messageOf } from '../text/wording';
import { runFile, runsOf } from './paths';

/** The ids of a suite's stored runs, newest first. */
export async function listRuns(suiteDir: string): Promise<string[]> {
  const names = await readdir(runsOf(suiteDir)).catch(() => []);
  return names
    .flatMap((name) => /^(.+)\.jsonl$/.exec(name)?.[1] ?? [])
    .sort()
    .reverse();
}

/** The first line of each run that has a readable one, newest first. */
export async function listHeaders(suiteDir: string): Promise<RunHeader[]> {
  const headers: RunHeader[] = [];
  for (const id of await listRuns(suiteDir)) {
    const file = await open(runFile(suiteDir, id)).catch(() => undefined);
    for await (const line of file?.readLines() ?? []) {
      const header = parseJson(line);
      // A copied file opens by its own name.
      if (child(header, 'type') === 'run')
        headers.push({ ...(header as unknown as RunHeader), id });
      break;
    }
    await file?.close();
  }
  return headers;
}

export async function readEvents(suiteDir: string, id: string): Promise<RunEvent[]> {
  const file = runFile(suiteDir, id);
  const text = await readFile(file, 'utf8').catch((thrown) => {
    throw new SetupError(`Cannot read the run ${id}: ${messageOf(thrown)}`);
  });
  const lines = text.trim().split('\n');
  const events = lines.map(parseJson);
  const [header] = events;
  if (child(header, 'type') !== 'run') throw new SetupError(`${file} is not a stored run.`);
  const version = child(header, 'version');
  if (version !== FORMAT_VERSION) {
    throw new SetupError(`${file} has format version ${version}. Update Rehearse to open it.`);
  }
  // The last line may be cut short: its writer was killed, or is still at work.
  if (events.at(-1) === undefined) events.pop();
  const damaged = events.findIndex((event) => !isObject(event));
  if (damaged >= 0) throw new SetupError(`${file}:${damaged + 1}: this line is damaged.`);
  return events as unknown as RunEvent[];
}

export async function readRun(suiteDir: string, id: string): Promise<Run> {
  const events = await readEvents(suiteDir, id);
  const run = emptyRun(events[0] as Run['header']);
  for (const event of events) absorb(run, event);
  return run;
}
