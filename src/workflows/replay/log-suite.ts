// The tools of a log, and the suite that is made for one which fits no other.

import { groupBy } from '../../base/data/collections';
import type { EpisodeEvent, Result } from '../../events/events';
import { eventsOf } from '../../events/run';
import type { StoredEpisode } from '../../store/stored-episode';
import { loggedTool } from '../../suite/domain/guess-effect';
import type { Rule } from '../../suite/suite';
import { yamlOf } from '../../suite/yaml/write';
import type { Call, Side, ToolInfo } from '../../world/domain';

export function toolOf(tools: readonly ToolInfo[], { by, tool }: Omit<Call, 'args'>) {
  return tools.find(({ side, name }) => side === by && name === tool);
}

/** The episode with the tools of its suite, or else the run's and those that its calls show. Each call gets an effect. */
export function withTools(original: StoredEpisode, suites?: readonly ToolInfo[]): StoredEpisode {
  const { header, episode } = original;
  const known = suites ?? header.tools;
  const calls = groupBy(eventsOf(episode.events, 'result'), ({ by, tool }) => `${by} ${tool}`);
  const called = [...calls.values()].map((own): ToolInfo => {
    const [call] = own as [Result];
    const tool = toolOf(known, call) ?? toolOfCalls(call, own);
    // Scoring may have been told that a tool needs consent, which its definition does not say.
    return call.confirm && !tool.confirm
      ? { ...tool, effect: 'irreversible', confirm: true }
      : tool;
  });
  // A right agent may need a tool that this one never called, and that only scoring was told of.
  const unseen = suites ? [] : (episode.started.safety.confirms ?? []);
  const told = unseen
    .filter((tool) => !toolOf(known, { by: 'agent', tool }))
    .map((tool) => ({
      ...toolOfCalls({ tool, by: 'agent', effect: 'irreversible' }, []),
      confirm: true,
    }));
  const named = [...known, ...told, ...called].map(
    (tool) => [`${tool.side} ${tool.name}`, tool] as const,
  );
  const tools = [...new Map(named).values()];
  const events = episode.events.map(
    (event): EpisodeEvent =>
      event.type === 'result' ? { ...event, effect: toolOf(tools, event)?.effect } : event,
  );
  return { ...original, header: { ...header, tools }, episode: { ...episode, events } };
}

function toolOfCalls(
  { tool: name, by: side, effect }: Pick<Result, 'tool' | 'by' | 'effect'>,
  calls: readonly Result[],
): ToolInfo {
  const keys = calls.flatMap(({ args }) => Object.keys(args).map((key) => [key, {}]));
  const parameters = { type: 'object', properties: Object.fromEntries(keys) };
  return loggedTool({ name, description: '', parameters }, side, effect);
}

export function suiteFor(
  { header, episode, prompt, summary }: StoredEpisode,
  rules: readonly Rule[] = [],
): Record<string, string> {
  const toolsOf = (wanted: Side) => {
    const own = header.tools.filter(({ side }) => side === wanted);
    return Object.fromEntries(
      own.map(({ name, description, parameters, effect, confirm, identifies, public: open }) => [
        name,
        {
          ...(description && { description }),
          parameters,
          effect,
          ...(confirm !== (effect === 'irreversible') && { confirm }),
          ...(identifies && { identifies }),
          ...(open && { public: open }),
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
    'log.domain.yaml': yamlOf({
      identified_by: episode.started.safety.statedIds,
      tools: toolsOf('agent'),
      user_tools: toolsOf('user'),
    }),
  };
}
