import { memoize } from '../base/data/memoize';
import type { Finding } from '../base/text/finding';
import { assemble, type Filling } from '../prompt/assemble';
import type { LintContext } from '../prompt/context';
import { nameOf, type Prompt, type PromptFile } from '../prompt/prompt';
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
  files: readonly PromptFile[];
  context: LintContext;
}

interface Prompted {
  prompt: readonly PromptFile[];
  lint: LintContext;
  team?: readonly Member[];
}

/** Each agent's prompt, with what is known of that agent alone. Without a team there is one. */
export const promptsOf = memoize(({ prompt, lint, team }: Prompted): AgentPrompt[] => {
  if (!team) return [{ files: prompt as PromptFile[], context: lint }];
  return team.map((member) => ({
    agent: member.name,
    files: filesOf(member, prompt),
    context: { ...lint, tools: lint.tools?.filter((tool) => isOffered(tool, member)) },
  }));
});

export function filesOf(member: Member, all: readonly PromptFile[]): PromptFile[] {
  return member.prompt.flatMap((name) => all.find((file) => nameOf(file) === name) ?? []);
}

/** The prompt of the agent of that name, or else of the one who answers first. */
export function promptOf(suite: Prompted, agent: string | undefined): AgentPrompt {
  const prompts = promptsOf(suite);
  // Of the user's own team, only the names of its variables tell whose prompt is whose.
  const named = suite.prompt.filter(
    ({ part }) => agent && part?.name.toLowerCase() === agent.toLowerCase(),
  );
  if (!suite.team && named.length > 0) return { files: named, context: suite.lint };
  return prompts.find((one) => one.agent === agent) ?? (prompts[0] as AgentPrompt);
}

/** Whether the tool is there while `member` has the conversation. The customer's always are. */
export function isOffered({ name, side }: ToolInfo, member: Member | undefined): boolean {
  if (!member || side === 'user') return true;
  return member.tools.includes(name) || member.handoffs.some(({ tool }) => tool === name);
}

/** Whether any agent has the tool. Without a team, the one agent has them all. */
export function isInUse(tool: ToolInfo, team: readonly Member[] | undefined): boolean {
  return team?.some((member) => isOffered(tool, member)) ?? true;
}

/** A team's `prompt` has all its agents' `prompts` under their names, for a model that reads the conversation. */
export function assembleAll(
  suite: Prompted,
  filling: Filling,
  findings?: Finding[],
): { prompt: Prompt; prompts?: ReadonlyMap<string, Prompt> } {
  const own = (agent?: string) => assemble(promptOf(suite, agent).files, filling, findings);
  if (!suite.team) return { prompt: own() };
  const prompts = new Map(suite.team.map(({ name }) => [name, own(name)]));
  return { prompt: underNames(prompts), prompts };
}

function underNames(prompts: ReadonlyMap<string, Prompt>): Prompt {
  const origins: Prompt['origins'] = [];
  let text =
    'The agent is a team of AI agents, each of which is sent only its own prompt. When one passes the customer to another, that is no hand-over to a person.';
  for (const [name, prompt] of prompts) {
    text += `\n\n=== The prompt of ${name} ===\n`;
    for (const one of prompt.origins) origins.push({ ...one, offset: text.length + one.offset });
    text += prompt.text;
  }
  return { text, origins };
}
