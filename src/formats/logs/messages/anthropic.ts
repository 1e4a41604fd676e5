import { child } from '../../../base/data/json';
import { nameIn } from '../fields';
import { callIn, type Dialect, resultIn } from './item';

export const anthropic: Dialect = {
  part(part, type) {
    if (/^(?:server_|mcp_)?tool_use$/.test(type)) return callIn(part);
    if (!/^(?:\w+_)?tool_result$/.test(type)) return undefined;
    const content = part.content ?? part.output ?? part.result;
    const isError = nameIn(content, 'type')?.endsWith('_error') && child(content, 'error_code');
    return resultIn(part, content, Boolean(isError));
  },
};
