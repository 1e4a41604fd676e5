import { isObject, parseJson } from '../../base/data/json';
import { callTool, LEAVE, type Participant } from '../participant';

/** Gives the next line that the user types, or nothing when they end the conversation. */
export type Listen = (signal: AbortSignal) => Promise<string | undefined>;

const CALL = /^\/([\w-]+)\s*(\{.*)?$/s;

/** The user in the customer's place. `/restart {"hard": true}` calls one of the customer's tools. */
export function typedCustomer(listen: Listen): Participant {
  return async (_view, { signal }) => {
    let text: string | undefined = '';
    while (text === '') text = (await listen(signal))?.trim();
    if (text === undefined) return LEAVE;
    const [, tool, written = '{}'] = CALL.exec(text) ?? [];
    if (!tool) return { text };
    const args = parseJson(written);
    if (isObject(args)) return callTool(tool, args);
    return { text: '', calls: [{ id: '', tool, args: {}, malformed: written }] };
  };
}
