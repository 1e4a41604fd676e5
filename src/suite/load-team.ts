import { error, type Finding } from '../base/text/finding';
import { nameOf, type PromptFile } from '../prompt/prompt';
import { type Domain, findTool, type Tool } from '../world/domain';
import { loadPrompt } from './load-prompt';
import type { SuiteLoader } from './loader';
import type { Config } from './schema/config';
import { toolName } from './schema/domain';
import type { ExpectedCall, Task } from './suite';
import { isInUse, type Member } from './team';
import { unknownNames } from './yaml/validate';
import type { YamlValue } from './yaml/value';

type Agents = NonNullable<Config['agents']>;

/** The files of each agent's prompt, by its name. A file that two share is read once. */
export async function loadPrompts(loader: SuiteLoader, yaml: YamlValue) {
  const files = new Map<string, PromptFile>();
  const names = new Map<string, string[]>();
  for (const [agent, written] of yaml.entries()) {
    const own = await loadPrompt(loader, written.at('prompt'));
    for (const file of own) files.set(nameOf(file), file);
    names.set(agent, own.map(nameOf));
  }
  return { prompt: [...files.values()], names };
}

function handoffName(agents: Agents, to: string): string {
  return agents[to]?.handoff_tool ?? `transfer_to_${to.replace(/[^a-z\d]/gi, '_').toLowerCase()}`;
}

/** The domain with a tool for each agent that can be handed to, so that tasks and rules can name those too. */
export function withHandoffs(
  loader: SuiteLoader,
  domain: Domain,
  agents: Agents,
  yaml: YamlValue,
): Domain {
  const targets = new Set(Object.values(agents).flatMap(({ handoffs = [] }) => handoffs));
  const tools = [...domain.tools];
  for (const [to, written] of yaml.entries()) {
    if (!targets.has(to)) continue;
    const name = handoffName(agents, to);
    const location = written.get('handoff_tool')?.location ?? written.keyLocation;
    const taken = tools.find(({ info }) => info.name === name)?.info;
    const owner = taken?.handsTo ? `the hand-off to ${taken.handsTo}` : 'a tool of the domain';
    const problem = taken
      ? `that is the name of ${owner}`
      : !toolName.safeParse(name).success &&
        "a tool's name has at most 64 letters, digits, _ and -";
    const message = `The hand-off to ${to} would be called "${name}", but ${problem}. Give it another name with "handoff_tool".`;
    if (problem) loader.refuse(location, 'invalid-value', message);
    else tools.push({ ...handoffTool(name, to, agents[to]?.description), location });
  }
  return { ...domain, tools };
}

/** In the words of the OpenAI Agents SDK. It counts as a public read: it changes nothing and shows nothing. */
function handoffTool(name: string, to: string, description = ''): Omit<Tool, 'location'> {
  return {
    info: {
      name,
      side: 'agent',
      description: `Handoff to the ${to} agent to handle the request. ${description}`,
      parameters: { type: 'object', properties: {}, required: [], additionalProperties: false },
      strict: true,
      effect: 'read',
      confirm: false,
      public: true,
      identifies: false,
      opaque: false,
      handsTo: to,
    },
    run: async (state) => ({ ok: true, result: `{"assistant": ${JSON.stringify(to)}}`, state }),
    identified: () => false,
  };
}

/** With no `domain`, because it is broken, the names of tools are not checked. */
export function loadTeam(
  loader: SuiteLoader,
  agents: Agents,
  yaml: YamlValue,
  prompts: ReadonlyMap<string, string[]>,
  domain: Domain | undefined,
): Member[] | undefined {
  const names = [...yaml.entries().keys()];
  const [first] = names;
  if (first === undefined)
    return loader.refuse(yaml.location, 'invalid-value', '"agents" is empty.');
  const all = (domain?.tools ?? []).flatMap(({ info }) =>
    info.side === 'agent' && !info.handsTo ? info.name : [],
  );
  const team = names.map((name): Member => {
    const { tools = all, handoffs = [] } = agents[name] ?? {};
    const listed = (key: string) => yaml.at(name).get(key)?.items() ?? [];
    if (domain) loader.report(unknownNames(listed('tools'), 'tool', all));
    for (const { text, location } of listed('handoffs').filter(({ text }) => text === name))
      loader.refuse(location, 'invalid-value', `${text} cannot hand off to itself.`);
    const to = [...new Set(handoffs)].map((to) => ({ to, tool: handoffName(agents, to) }));
    return { name, prompt: prompts.get(name) ?? [], tools, handoffs: to };
  });
  const named = names.flatMap((name) => yaml.at(name).get('handoffs')?.items() ?? []);
  const unknown = unknownNames(named, 'agent', names);
  loader.report(unknown);
  const reached = new Set([first]);
  for (const name of reached) for (const to of agents[name]?.handoffs ?? []) reached.add(to);
  // A misspelt name is the likelier cause, and is told already.
  for (const name of unknown.length > 0 ? [] : names.filter((name) => !reached.has(name))) {
    const message = `No hand-off leads from ${first}, who answers first, to ${name}. Add it to an agent's "handoffs".`;
    loader.refuse(yaml.at(name).keyLocation, 'unreachable-agent', message);
  }
  return team;
}

/** What a task asks of the team must be within its reach. */
export function checkTeamOf(
  { team, tools, expect, places }: Omit<Task, 'values'>,
  yaml: YamlValue,
  hasOwnAgent: boolean,
): Finding[] {
  const named = yaml.get('agent');
  if (!team) {
    const message = '"agent" names one of a team, but rehearse.yaml has no "agents".';
    return named && !hasOwnAgent ? [error(named.keyLocation, 'invalid-value', message)] : [];
  }
  const placed = (key: string, calls: readonly ExpectedCall[] = [], line = '') =>
    calls.map((call, index) => ({ ...call, at: places[`${key}.${index}${line}`] }));
  const needed = [
    ...(['actions', 'calls', 'order'] as const).flatMap((key) => placed(key, expect[key])),
    ...expect.answers.flatMap(({ calls, line }) => placed('calls', calls, `.line${line}`)),
  ];
  const lacking = needed.flatMap(({ by, tool, at = yaml.location }) => {
    const info = findTool(tools, by, tool)?.info;
    const message = `No agent of the team has ${tool}. Add it to the "tools" of one.`;
    return !info || isInUse(info, team) ? [] : error(at, 'unknown-tool', message);
  });
  const names = team.map(({ name }) => name);
  return [...unknownNames(named?.items() ?? [], 'agent', names), ...lacking];
}
