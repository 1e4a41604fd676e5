import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError, writing } from '../../base/text/setup-error';
import type { Result } from '../../events/events';
import { eventsOf } from '../../events/run';
import type { Access } from '../../models/access';
import { writeSuite } from '../../store/new-suite';
import type { StoredEpisode } from '../../store/stored-episode';
import { configIn } from '../../suite/find';
import { loadSuite } from '../../suite/load';
import { yamlOf } from '../../suite/yaml/write';
import { findTool } from '../../world/domain';
import type { Expected } from './expected';
import { isLogged, prepareLog } from './log';
import { suiteFor } from './log-suite';
import { regressionOf } from './regression';

export interface SaveRequest extends Expected {
  id?: string;
}

/**
 * Adds a task to the suite in `dir`, unless the very same is there already. A log that uses tools
 * which the suite lacks, or does not hold to consent, gets a suite of its own below it.
 */
export async function saveAsTask(
  dir: string,
  stored: StoredEpisode,
  asked: SaveRequest,
  access: Access,
) {
  const { header, episode } = stored;
  if (asked.id?.trim() === '') throw new SetupError("A task's id cannot be empty.");
  const loaded = configIn(dir) ? await loadSuite(dir, { trusted: true }) : undefined;
  const known = header.recorded
    ? loaded?.tasks.find((one) => one.id === episode.started.task)?.task?.spec
    : stored.spec;
  const isInSuite = ({ by, tool, confirm }: Result) => {
    const found = findTool(loaded?.tools ?? [], by, tool);
    return found && (found.info.confirm || !confirm);
  };
  const fits = loaded && (!header.recorded || eventsOf(episode.events, 'result').every(isInSuite));
  const spec = fits ? known : undefined;
  const log = isLogged(stored)
    ? await prepareLog(stored, { dir, loaded, fits, spec, asked }, access)
    : undefined;
  const { original = stored, request = asked, host } = log ?? {};
  const { task, basis } = regressionOf(original, spec, request, host);
  // The name of a log's file, and the ids in it, may be a person's.
  const source = log ? 'a scored log' : `episode ${episode.id} of run ${header.id}`;
  const description = `From ${source}. ${basis}`;
  const tags = [...new Set([...(task.tags ?? []), 'regression'])];

  const draftOf = (id: string) => {
    const stem = id.replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(-80);
    const [home, file] = [fits ? dir : join(dir, stem), `${stem}.task.yaml`];
    const [path, text] = [join(home, file), yamlOf({ id, description, ...task, tags })];
    const isSaved = existsSync(path) && readFileSync(path, 'utf8') === text;
    const isTaken =
      loaded?.tasks.some((one) => one.id === id) ||
      [file, stem].some((name) => existsSync(join(dir, name)));
    return { id, home, file, path, text, isSaved, isOthers: isTaken && !isSaved };
  };
  const wanted = request.id ?? `${(known && episode.started.task) ?? 'log'}-regression`;
  let draft = draftOf(wanted);
  if (request.id && draft.isOthers)
    throw new SetupError(`The name "${wanted}" is taken. Choose another.`);
  for (let n = 2; draft.isOthers; n++) draft = draftOf(`${wanted}-${n}`);

  const { id, home, file, path, text, isSaved } = draft;
  const files = { ...(!fits && suiteFor(original, loaded?.rules)), [file]: text };
  const {
    replaced,
    kept,
    notes: onPrivacy = [],
  } = log?.account(Object.values(files).join('\n')) ?? {};
  if (!isSaved && fits) writing(path, () => writeFileSync(path, text, { flag: 'wx' }));
  else if (!isSaved) writeSuite(home, files);
  const { findings } = await loadSuite(home, { trusted: true });
  const notes = [
    isSaved ? `This episode is saved already, as ${file}.` : basis,
    ...(fits ? [] : ["It has a suite of its own, with the log's prompt and tools."]),
    ...(isSaved ? [] : onPrivacy),
  ];
  const own = findings.filter((finding) => !fits || finding.file === file);
  return { task: id, dir: home, file, written: !isSaved, replaced, kept, notes, findings: own };
}
