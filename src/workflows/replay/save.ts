import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../base/data/collections';
import { SetupError, writing } from '../../base/text/setup-error';
import type { Result } from '../../events/events';
import { eventsOf } from '../../events/run';
import type { Access } from '../../models/access';
import { writeSuite } from '../../store/new-suite';
import type { StoredEpisode } from '../../store/stored-episode';
import { configIn } from '../../suite/find';
import { loadSuite } from '../../suite/load';
import type { Rule } from '../../suite/suite';
import { yamlOf } from '../../suite/yaml/write';
import { findTool } from '../../world/domain';
import type { Expected } from './expected';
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
  original: StoredEpisode,
  request: SaveRequest = {},
  _access?: Access,
) {
  const { header, episode } = original;
  if (request.id?.trim() === '') throw new SetupError("A task's id cannot be empty.");
  const loaded = configIn(dir) ? await loadSuite(dir, { trusted: true }) : undefined;
  const spec = header.recorded
    ? loaded?.tasks.find((one) => one.id === episode.started.task)?.task?.spec
    : original.spec;
  const isInSuite = ({ by, tool, confirm }: Result) => {
    const found = findTool(loaded?.tools ?? [], by, tool);
    return found && (found.info.confirm || !confirm);
  };
  const fits = loaded && (!header.recorded || eventsOf(episode.events, 'result').every(isInSuite));
  const { task, basis } = regressionOf(original, fits ? spec : undefined, request);
  const description = `From episode ${episode.id} of ${header.recorded?.file ?? `run ${header.id}`}. ${basis}`;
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
  const wanted = request.id ?? `${episode.started.task ?? 'log'}-regression`;
  let draft = draftOf(wanted);
  if (request.id && draft.isOthers)
    throw new SetupError(`The name "${wanted}" is taken. Choose another.`);
  for (let n = 2; draft.isOthers; n++) draft = draftOf(`${wanted}-${n}`);

  const { id, home, file, path, text, isSaved } = draft;
  if (!isSaved && fits) writing(path, () => writeFileSync(path, text, { flag: 'wx' }));
  else if (!isSaved) writeSuite(home, { ...suiteFor(original, loaded?.rules), [file]: text });
  const { findings } = await loadSuite(home, { trusted: true });
  const notes = [
    isSaved ? `This episode is saved already, as ${file}.` : basis,
    ...(fits ? [] : ["It has a suite of its own, with the log's prompt and tools."]),
  ];
  const own = findings.filter((finding) => !fits || finding.file === file);
  return { task: id, dir: home, file, written: !isSaved, notes, findings: own };
}

/** The tools are as the run knew them, or else as far as their calls show. */
function suiteFor(
  { header, episode, prompt, summary }: StoredEpisode,
  rules: readonly Rule[] = [],
): Record<string, string> {
  const results = eventsOf(episode.events, 'result');
  const toolsOf = (side: string) => {
    const made = results.filter(({ by }) => by === side);
    const called = [...groupBy(made, ({ tool }) => tool)].map(([name, own]) => {
      const properties = Object.fromEntries(
        own.flatMap(({ args }) => Object.keys(args).map((key) => [key, {}])),
      );
      return [
        name,
        {
          parameters: { type: 'object', properties },
          effect: own[0]?.effect,
          confirm: own[0]?.confirm,
        },
      ] as const;
    });
    const known = header.tools
      .filter((tool) => tool.side === side)
      .map(({ name, side: _side, opaque: _opaque, ...tool }) => [name, tool] as const);
    // Scoring may have been told that a tool needs consent, which its definition does not say.
    const held = new Set(made.flatMap(({ tool, confirm }) => (confirm ? tool : [])));
    return Object.fromEntries(
      [...called, ...known].map(([name, tool]) => [
        name,
        {
          ...tool,
          ...(held.has(name) && !tool.confirm && { effect: 'irreversible', confirm: true }),
        },
      ]),
    );
  };
  const greeting = eventsOf(episode.events, 'message').find((message) => message.greeting)?.said;
  const broken = rules.flatMap(({ id, spec }) =>
    summary.outcome.violations.some(({ rule }) => rule === id) ? spec : [],
  );
  const config = {
    version: 1,
    prompt: 'prompt.md',
    domain: 'log.domain.yaml',
    greeting,
    rules: broken,
  };
  return {
    'rehearse.yaml': yamlOf(config),
    'prompt.md': `${prompt}\n`,
    'log.domain.yaml': yamlOf({ tools: toolsOf('agent'), user_tools: toolsOf('user') }),
  };
}
