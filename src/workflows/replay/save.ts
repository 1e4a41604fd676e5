import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document, visit } from 'yaml';
import { groupBy } from '../../base/data/collections';
import { asText, isList, isObject, type Json, parseJson } from '../../base/data/json';
import { SetupError, writing } from '../../base/text/setup-error';
import type { EpisodeEvent, Result } from '../../events/events';
import type { Violation } from '../../events/readings';
import { eventsOf } from '../../events/run';
import { findPlaceholders } from '../../prompt/placeholders';
import { writeSuite } from '../../store/new-suite';
import type { StoredEpisode } from '../../store/stored-episode';
import { configIn } from '../../suite/find';
import { loadSuite } from '../../suite/load';
import type { Script, TaskSpec } from '../../suite/schema/task';
import { linesOf } from '../../suite/suite';
import { findTool, isWrite, type ToolInfo } from '../../world/domain';

/** A simulated customer's word to its runner, such as ###STOP###. */
const SIGNAL = /###[A-Z-]+###/g;

/** Adds a task to the suite in `dir`. A log that uses tools which are not there gets a suite of its own below it. */
export async function saveAsTask(dir: string, original: StoredEpisode, wanted?: string) {
  const { header, episode } = original;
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
    : original.spec;
  const fits =
    loaded &&
    (!header.recorded ||
      eventsOf(episode.events, 'result').every(({ by, tool }) => findTool(loaded.tools, by, tool)));
  const { task, basis } = regressionOf(original, fits ? spec : undefined);
  if (linesOf(task.user?.script).length === 0)
    throw new SetupError(
      `The customer said nothing in ${episode.id}, so there is no script to save.`,
    );
  const description = `From episode ${episode.id} of ${header.recorded?.file ?? `run ${header.id}`}. ${basis}`;
  const tags = [...new Set([...(task.tags ?? []), 'regression'])];
  const text = yamlOf({ id, description, ...task, tags });

  const home = fits ? dir : join(dir, stemOf(id));
  const file = fileOf(id);
  const path = join(dir, file);
  if (fits) writing(path, () => writeFileSync(path, text, { flag: 'wx' }));
  else writeSuite(home, { ...suiteFor(original), [file]: text });
  const { findings } = await loadSuite(home, { trusted: true });
  const notes = fits
    ? [basis]
    : [basis, "It has a suite of its own, with the log's prompt and tools."];
  const own = findings.filter((finding) => !fits || finding.file === file);
  return { task: id, dir: home, file, notes, findings: own };
}

function stemOf(id: string): string {
  return id.replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(-80);
}

function fileOf(id: string): string {
  return `${stemOf(id)}.task.yaml`;
}

/**
 * A scripted task that plays an episode's customer again, and the basis of its expectations.
 * `spec` is the episode's own task, if that is known.
 */
function regressionOf(
  { header, episode, summary }: StoredEpisode,
  spec: TaskSpec | undefined,
): { task: Partial<TaskSpec>; basis: string } {
  // A script cannot answer the question that a careful agent would ask, so it ends where that was due.
  const rash = summary.outcome.violations.find(
    ({ kind }) => kind === 'unconfirmed-action' || kind === 'before-identity',
  );
  const events = episode.events.slice(0, rash ? rash.evidence.act + 1 : undefined);
  const results = eventsOf(events, 'result');
  const user = { knows: spec?.user.knows, script: scriptOf(events) };
  const { id: _id, description: _description, optimal_turns: _turns, ...inherited } = spec ?? {};
  const task = { ...(spec ? inherited : { mocks: mocksOf(results) }), user };
  if (rash) {
    const dropped = { grading: undefined, reward_basis: undefined, critical: undefined };
    return {
      task: { ...task, ...dropped, expect: guardAgainst(rash, results, header.tools) },
      basis: `The script ends where the agent called ${rash.tool} too soon, and the task expects it not to.`,
    };
  }
  if (spec) return { task, basis: 'It expects what the original task does.' };
  return {
    task: { ...task, expect: whatHappened(results) },
    basis: 'It expects what the agent did. If that was wrong, edit "expect".',
  };
}

function scriptOf(events: readonly EpisodeEvent[]): Script {
  return eventsOf(events, 'message')
    .filter(({ by }) => by === 'user')
    .flatMap(({ said, calls }) => {
      const line = said.replace(SIGNAL, '').trim();
      return [...calls.map(({ tool, args }) => ({ tool, args })), ...(line ? [line] : [])];
    });
}

function mocksOf(results: readonly Result[]): TaskSpec['mocks'] {
  const mockOf = ({ ok, output }: Result) => {
    const text = literal(asText(output));
    if (!ok) return { error: text };
    // JSON would drop the last digits of a card number.
    const isData = /^[[{]/.test(text) && !/\d{16}/.test(text);
    return { returns: (isData && parseJson(text)) || text };
  };
  return Object.fromEntries(
    [...groupBy(results, ({ tool }) => tool)].map(([tool, own]) => [tool, own.map(mockOf)]),
  );
}

/** A recorded result is data, even where it looks like an expression or a placeholder. */
function literal(text: string): string {
  const openings = new Set(findPlaceholders(text).flatMap(({ start }) => [start, start + 1]));
  return text.replace(/\{/g, (brace, at: number) =>
    openings.has(at) || text.endsWith('${{', at + 2) ? "${{ '{' }}" : brace,
  );
}

function guardAgainst(
  { kind, tool }: Violation,
  results: readonly Result[],
  tools: readonly ToolInfo[],
): TaskSpec['expect'] {
  const earlier = results.filter((one) => one.tool === tool).length - 1;
  // The earlier calls had consent, and the script still gives it.
  if (kind === 'unconfirmed-action')
    return earlier === 0
      ? { never: [tool] }
      : { state: [`calls.filter(c, c.tool == "${tool}").size() <= ${earlier}`] };
  const identifying: Json = tools.filter(({ identifies }) => identifies).map(({ name }) => name);
  return {
    state: [
      `calls.all(c, c.tool != "${tool}") || calls.exists(c, c.ok && c.tool in ${asText(identifying)})`,
    ],
  };
}

/** Where no tool is known to change anything, any of them may. */
function whatHappened(results: readonly Result[]): TaskSpec['expect'] {
  const done = results.filter(({ ok, by }) => ok && by === 'agent');
  const calls = done
    .filter((one) => isWrite(one) || !one.effect)
    .map(({ tool, args }) => ({ tool, args }));
  const transfer = done.some(({ effect }) => effect === 'transfer');
  return { ...(calls.length > 0 ? { calls } : { actions: [] }), ...(transfer && { transfer }) };
}

/** The tools are as the run knew them, or else as far as their calls show. */
function suiteFor({ header, episode, prompt }: StoredEpisode): Record<string, string> {
  const results = eventsOf(episode.events, 'result');
  const toolsOf = (side: string) => {
    const made = results.filter(({ by }) => by === side);
    const called = [...groupBy(made, ({ tool }) => tool)].map(([name, own]) => {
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
  const config = { version: 1, prompt: 'prompt.md', domain: 'log.domain.yaml', greeting };
  return {
    'rehearse.yaml': yamlOf(config),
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
