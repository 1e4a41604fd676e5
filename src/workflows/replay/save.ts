import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document, visit } from 'yaml';
import { groupBy } from '../../base/data/group';
import { isList, isObject } from '../../base/data/json';
import type { Finding } from '../../base/text/finding';
import { SetupError } from '../../base/text/setup-error';
import { messageOf } from '../../base/text/wording';
import { eventsOf } from '../../events/run';
import { writeSuite } from '../../store/new-suite';
import type { StoredEpisode } from '../../store/stored-episode';
import { configIn } from '../../suite/find';
import { loadSuite } from '../../suite/load';
import { linesOf } from '../../suite/script';
import { findTool } from '../../world/domain';
import { regressionOf } from './regression';

export interface Saved {
  task: string;
  /** The suite that has it, and its file there. */
  dir: string;
  file: string;
  notes: string[];
  findings: Finding[];
}

/** Adds a task to the suite in `dir`. A log that uses tools which are not there gets a suite of its own below it. */
export async function saveAsTask(
  dir: string,
  source: StoredEpisode,
  wanted?: string,
): Promise<Saved> {
  const { header, episode } = source;
  const loaded = configIn(dir) ? await loadSuite(dir, { trusted: true }) : undefined;
  const taken = (id: string) =>
    loaded?.tasks.some((task) => task.id === id) ||
    [fileOf(id), stemOf(id)].some((name) => existsSync(join(dir, name)));
  if (wanted?.trim() === '') throw new SetupError("A task's id cannot be empty.");
  if (wanted && taken(wanted))
    throw new SetupError(`The name "${wanted}" is taken. Choose another.`);
  let id = wanted ?? `${episode.started.task ?? 'log'}-regression`;
  for (let n = 2, first = id; taken(id); n++) id = `${first}-${n}`;

  const spec = header.recorded
    ? loaded?.tasks.find((one) => one.id === episode.started.task)?.task?.spec
    : source.spec;
  const fits =
    loaded &&
    (!header.recorded ||
      eventsOf(episode.events, 'result').every(({ by, tool }) => findTool(loaded.tools, by, tool)));
  const { task, basis } = regressionOf(source, fits ? spec : undefined, header.tools);
  if (linesOf(task.user?.script).length === 0)
    throw new SetupError(
      `The customer said nothing in ${episode.id}, so there is no script to save.`,
    );
  const description = `From episode ${episode.id} of ${header.recorded?.file ?? `run ${header.id}`}. ${basis}`;
  const text = yamlOf({
    id,
    description,
    ...task,
    tags: [...new Set([...(task.tags ?? []), 'regression'])],
  });

  const home = fits ? dir : join(dir, stemOf(id));
  const file = fileOf(id);
  if (fits) write(join(dir, file), text);
  else writeSuite(home, { ...suiteFor(source), [file]: text });
  const { findings } = await loadSuite(home, { trusted: true });
  return {
    task: id,
    dir: home,
    file,
    notes: [
      basis,
      ...(fits ? [] : ["It has a suite of its own, with the log's prompt and tools."]),
    ],
    findings: findings.filter((finding) => !fits || finding.file === file),
  };
}

function stemOf(id: string): string {
  return id.replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(-80);
}

function fileOf(id: string): string {
  return `${stemOf(id)}.task.yaml`;
}

/** The tools are as the run knew them, or else as far as their calls show. */
function suiteFor({ header, episode, prompt }: StoredEpisode): Record<string, string> {
  const results = eventsOf(episode.events, 'result');
  const toolsOf = (side: string) => {
    const called = [
      ...groupBy(
        results.filter(({ by }) => by === side),
        ({ tool }) => tool,
      ),
    ].map(([name, own]) => {
      const properties = Object.fromEntries(
        own.flatMap(({ args }) => Object.keys(args).map((key) => [key, {}])),
      );
      return [name, { parameters: { type: 'object', properties }, effect: own[0]?.effect }];
    });
    const known = header.tools
      .filter((tool) => tool.side === side)
      .map(({ name, side: _side, opaque: _opaque, ...tool }) => [name, tool]);
    return Object.fromEntries([...called, ...known]);
  };
  const greeting = eventsOf(episode.events, 'message').find((message) => message.greeting)?.said;
  return {
    'rehearse.yaml': yamlOf({
      version: 1,
      prompt: 'prompt.md',
      domain: 'log.domain.yaml',
      greeting,
    }),
    'prompt.md': `${prompt}\n`,
    'log.domain.yaml': yamlOf({ tools: toolsOf('agent'), user_tools: toolsOf('user') }),
  };
}

/** Leaves out the keys that only say what is the default. */
function yamlOf(values: object): string {
  const isDefault = (value: unknown) =>
    value === false ||
    value === 'none' ||
    ((isList(value) || isObject(value)) && Object.keys(value).length === 0);
  const entries = Object.entries(values).filter(([, value]) => !isDefault(value));
  const document = new Document(Object.fromEntries(entries), { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { key, value }) {
      if (String(key) === 'args' && isObject(value)) Object.assign(value, { flow: true });
    },
  });
  return document.toString({ lineWidth: 100 });
}

function write(file: string, text: string): void {
  try {
    writeFileSync(file, text, { flag: 'wx' });
  } catch (thrown) {
    throw new SetupError(`Cannot write ${file}: ${messageOf(thrown)}`);
  }
}
