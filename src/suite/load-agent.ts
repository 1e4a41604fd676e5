import { error } from '../text/finding';
import { startOf } from '../text/location';
import type { AgentFunction } from '../world/agent-api';
import { findingOf } from '../world/fault';
import type { Reader } from './reader';
import type { Source } from './yaml/source';

/** The function that `agent.module` exports. */
export async function loadAgent(reader: Reader, path: Source): Promise<AgentFunction | undefined> {
  const { location } = path;
  const file = reader.nameOf(String(path.read()), location);
  if (!reader.trusted) {
    reader.passOver(location, `${file} is code, so it is not loaded here.`);
    return undefined;
  }
  const { ModuleSystem, Unreadable } = await import('./domain/module-system');
  try {
    const agent = new ModuleSystem(reader).defaultExport(file, location);
    if (typeof agent === 'function') return agent as AgentFunction;
    const message = `${file} must export the agent: export default async ({ messages }) => '…'`;
    reader.findings.push(error(startOf(file), 'module', message));
  } catch (thrown) {
    if (!(thrown instanceof Unreadable)) reader.findings.push(findingOf(thrown));
  }
  return undefined;
}
