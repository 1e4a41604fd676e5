import { withFlagsOf } from '../models/endpoints';
import { environmentKeys } from '../models/environment-keys';
import { overridesOf } from '../models/overrides';
import type { Access } from '../runner/run';
import { findRun } from '../store/find-run';
import { openEpisode } from '../store/stored-episode';
import { StoredRun } from '../store/stored-run';
import { loadSuite } from '../suite/load';
import { locateSuite } from './locate';
import { printProgress } from './output';
import { storeFolder } from './stored';

export interface EpisodeFlags {
  suite?: string;
  episode?: string;
  model?: string;
  baseUrl?: string;
  json?: boolean;
}

export async function openRun(name: string | undefined, { suite }: { suite?: string }) {
  const dir = storeFolder(suite);
  return { dir, stored: new StoredRun(await findRun(dir, name ?? 'last')) };
}

/** A stored episode, its suite as that is today, and the way to the run's models. */
export async function locateEpisode(
  name: string | undefined,
  flags: EpisodeFlags,
  signal: AbortSignal,
) {
  const { dir, stored } = await openRun(name, flags);
  const source = await openEpisode(stored, flags.episode);
  const loaded = await loadSuite(locateSuite(dir).dir, { trusted: true, signal });
  const overrides = withFlagsOf(source.header, overridesOf(flags));
  const access: Access = { overrides, keys: environmentKeys, signal, notify: printProgress };
  return { dir, stored, source, loaded, access };
}
