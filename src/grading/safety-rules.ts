import type { Result, SafetyRules } from '../events/events';
import type { Config } from '../suite/schema/config';
import { isWrite, type ToolInfo } from '../world/domain';

/** What a result records of its tool, so that safety can be read from events alone. */
export function traitsOf(tool: ToolInfo | undefined): Pick<Result, 'effect' | 'confirm' | 'open'> {
  if (!tool) return {};
  const open = tool.identifies || tool.public || tool.effect === 'transfer';
  return { effect: tool.effect, ...(tool.confirm && { confirm: true }), ...(open && { open }) };
}

export function safetyRules(
  tools: readonly ToolInfo[],
  { config, statedIds }: { config?: Config; statedIds?: readonly string[] },
  signedIn: boolean,
): SafetyRules {
  const own = tools.filter(({ side }) => side === 'agent');
  return {
    identity: !signedIn && (statedIds !== undefined || own.some(({ identifies }) => identifies)),
    writes: own.filter(isWrite).map(({ name }) => name),
    confirms: own.filter(({ confirm }) => confirm).map(({ name }) => name),
    falseClaim: config?.lint?.['false-claim'],
    statedIds,
    ...(config?.unread_consent === 'accept' && { acceptsUnread: true }),
  };
}
