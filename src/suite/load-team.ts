import { nameOf, type PromptFile } from '../prompt/prompt';
import type { Domain, Tool } from '../world/domain';
import { loadPrompt } from './load-prompt';
import type { SuiteLoader } from './loader';
import type { Config } from './schema/config';
import { type Member, routesFrom } from './team';
import { unknownNames } from './yaml/validate';
import type { YamlValue } from './yaml/value';

type Agents = NonNullable<Config['agents']>;

/** What OpenAI and Anthropic both take. */
const TOOL_NAME = /^[\w-]{1,64}$/;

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
      : !TOOL_NAME.test(name) && "a tool's name has at most 64 letters, digits, _ and -";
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
      effect: 'read',
      confirm: false,
      public: true,
      identifies: false,
      opaque: false,
      handsTo: to,
    },
    run: async (state) => ({ ok: true, result: { assistant: to }, state }),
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
  const reached = routesFrom(team, first);
  // A misspelt name is the likelier cause, and is told already.
  for (const name of unknown.length > 0 ? [] : names.filter((name) => !reached.has(name))) {
    const message = `No hand-off leads from ${first}, who answers first, to ${name}. Add it to an agent's "handoffs".`;
    loader.refuse(yaml.at(name).keyLocation, 'unreachable-agent', message);
  }
  return team;
}
