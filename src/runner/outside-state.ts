import type { Suite } from '../suite/suite';
import { isWrite } from '../world/domain';

/** Why episodes that ran at once could change each other's data, if they could. */
export function sharesState({ config: { agent }, domain: { tools } }: Suite): string | undefined {
  const served = tools.find(({ info, served }) => served?.server.shared && isWrite(info));
  if (served)
    return `${served.info.name} writes to an MCP server that all episodes share. If it keeps them apart, set "isolated: true" on it.`;
  // Whether an agent runs its tools by itself shows only once it has.
  const mayWrite = agent?.calls === 'hidden' || tools.some(({ info }) => isWrite(info));
  return agent && mayWrite && !agent.isolated
    ? 'Your agent may write to a back end that all episodes share. If it does not, set "agent.isolated: true".'
    : undefined;
}
