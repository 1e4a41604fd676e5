import type { LintContext } from '../prompt/context';
import { nameOf, type PromptFile } from '../prompt/prompt';
import type { ToolInfo } from '../world/domain';

/** One agent of a team, as plain data. */
export interface Member {
  name: string;
  /** The `nameOf` of each file of its prompt, in order. */
  prompt: string[];
  /** The domain's tools that it has. */
  tools: string[];
  handoffs: { to: string; tool: string }[];
}

export interface AgentPrompt {
  /** Absent if there is no team. */
  agent?: string;
  files: PromptFile[];
  context: LintContext;
}

interface Prompted {
  prompt: readonly PromptFile[];
  lint: LintContext;
  team?: readonly Member[];
}

/** Each agent's prompt, with what is known of that agent alone. Without a team there is one. */
export function promptsOf({ prompt, lint, team }: Prompted): AgentPrompt[] {
  if (!team) return [{ files: [...prompt], context: lint }];
  return team.map((member) => ({
    agent: member.name,
    files: member.prompt.flatMap((name) => prompt.find((file) => nameOf(file) === name) ?? []),
    context: { ...lint, tools: lint.tools?.filter((tool) => isOffered(tool, member)) },
  }));
}

/** The prompt of the agent of that name, or else of the one who answers first. */
export function promptOf(suite: Prompted, agent: string | undefined): AgentPrompt {
  const prompts = promptsOf(suite);
  return prompts.find((one) => one.agent === agent) ?? (prompts[0] as AgentPrompt);
}

/** Whether the tool is there while `member` has the conversation. The customer's always are. */
export function isOffered({ name, side }: ToolInfo, member: Member | undefined): boolean {
  if (!member || side === 'user') return true;
  return member.tools.includes(name) || member.handoffs.some(({ tool }) => tool === name);
}

/** The shortest way from one agent to each that it can reach, the nearest first, as the tools to call. */
export function routesFrom(team: readonly Member[], from: string): Map<string, string[]> {
  const routes = new Map<string, string[]>([[from, []]]);
  for (const [at, route] of routes) {
    for (const { to, tool } of team.find(({ name }) => name === at)?.handoffs ?? [])
      if (!routes.has(to)) routes.set(to, [...route, tool]);
  }
  return routes;
}
