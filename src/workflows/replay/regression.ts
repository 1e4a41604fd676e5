import { groupBy } from '../../base/data/group';
import { asText, type Json, parseJson } from '../../base/data/json';
import type { EpisodeEvent, Result } from '../../events/events';
import type { Violation } from '../../events/readings';
import { eventsOf } from '../../events/run';
import { findPlaceholders } from '../../prompt/placeholders';
import type { StoredEpisode } from '../../store/stored-episode';
import type { Script, TaskSpec } from '../../suite/schema/task';
import { isWrite, type ToolInfo } from '../../world/domain';

export interface Regression {
  task: Partial<TaskSpec>;
  /** Where its expectations come from. */
  basis: string;
}

/** A simulated customer's word to its runner, such as ###STOP###. */
const SIGNAL = /###[A-Z-]+###/g;

/** A scripted task that plays an episode's customer again. `spec` is the episode's own task, if that is known. */
export function regressionOf(
  { episode, summary }: StoredEpisode,
  spec: TaskSpec | undefined,
  tools: readonly ToolInfo[],
): Regression {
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
    return {
      task: {
        ...task,
        grading: undefined,
        reward_basis: undefined,
        critical: undefined,
        expect: guardAgainst(rash, results, tools),
      },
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
