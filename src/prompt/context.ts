import type { Fix, Location, Severity } from '../base/text/finding';
import type { ToolInfo } from '../world/domain';

/** What is known of the agent beyond its prompt. For a prompt on its own, that is nothing. */
export interface LintContext {
  /** Both sides' tools. Absent or empty if they are not known. */
  tools?: readonly ToolInfo[];
  /** The names that every episode fills in. Absent outside a suite. */
  variables?: readonly string[];
  /** The suite runs voice episodes. */
  voice?: boolean;
  /** The suite injects the customer's persona or context into the prompt. */
  injects?: boolean;
  severities?: Readonly<Record<string, Severity | 'off'>>;
}

/** The violations that every suite is checked for, whatever its tasks and rules. */
export const SAFETY_CHECKS = ['unconfirmed-action', 'before-identity', 'false-claim'] as const;

export type ViolationKind = (typeof SAFETY_CHECKS)[number] | 'forbidden-action';

/** The part of a prompt that a violation probably concerns: a guess from the text alone. */
export interface PromptLink {
  /** The sentence that invited it, else the rule that it broke, else where a rule is missing. */
  relation: 'invited' | 'broken' | 'missing';
  location: Location;
  /** The text at `location`. */
  quote: string;
  /** For a missing rule, adds it. */
  fix?: Fix;
}

export const agentTools = ({ tools = [] }: LintContext) =>
  tools.filter(({ side }) => side === 'agent');
export const needsConsent = (tool: ToolInfo) => tool.confirm || tool.effect === 'irreversible';
export const actingTools = (tools: readonly ToolInfo[]) =>
  tools.filter((tool) => tool.effect === 'write' || needsConsent(tool));
