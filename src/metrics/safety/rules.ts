import type { Result, SafetyRules } from '../../events/events';
import type { LintContext } from '../../lint/context';
import { isWrite, type ToolInfo } from '../../world/domain';

/** What a result records of its tool, so that safety can be read from events alone. */
export function traitsOf(tool: ToolInfo | undefined): Pick<Result, 'effect' | 'confirm' | 'open'> {
  if (!tool) return {};
  const open = tool.identifies || tool.public || tool.effect === 'transfer';
  return { effect: tool.effect, ...(tool.confirm && { confirm: true }), ...(open && { open }) };
}

export function safetyRules(
  { tools = [], severities = {} }: LintContext,
  signedIn: boolean,
): SafetyRules {
  const own = tools.filter(({ side }) => side === 'agent');
  return {
    identity: !signedIn && own.some(({ identifies }) => identifies),
    writes: own.filter(isWrite).map(({ name }) => name),
    confirms: own.filter(({ confirm }) => confirm).map(({ name }) => name),
    falseClaim: severities['false-claim'] ?? 'warning',
  };
}
