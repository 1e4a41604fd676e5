import { basename, resolve } from 'node:path';
import { fingerprint } from '../../base/data/fingerprint';
import { readSessions } from '../../formats/almanac/read';
import { episodeOf } from '../../formats/almanac/to-events';
import { newHeader } from '../../runner/header';
import { storeCorrection } from '../../store/corrections';
import { RunWriter } from '../../store/run-writer';

export interface Imported {
  /** The id of the new run. */
  run: string;
  /** The ids of its episodes, one for each session. */
  episodes: string[];
  problems: string[];
}

/** Stores the sessions at a folder or file as one run in `dir`. Throws a `SetupError` if not one can be read. */
export function importSessions(path: string, dir: string): Imported {
  const { sessions, problems } = readSessions(path);
  const header = newHeader({
    offline: false,
    models: {},
    tools: [],
    episodes: sessions.length,
    recorded: { file: basename(resolve(path)), format: 'almanac' },
  });
  const prompt = fingerprint('');
  const writer = RunWriter.create(dir, header, [
    { type: 'prompt', id: prompt, text: '', origins: [] },
  ]);
  try {
    for (const session of sessions) {
      const episode = session.id;
      const { events, corrections } = episodeOf(session, prompt);
      writer.write(events.map((event) => ({ ...event, episode })));
      for (const correction of corrections)
        storeCorrection(dir, { run: header.id, episode, ...correction });
    }
  } finally {
    writer.close();
  }
  return { run: header.id, episodes: sessions.map(({ id }) => id), problems };
}
