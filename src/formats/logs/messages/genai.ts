// The parts of OpenTelemetry's GenAI conventions.
import { child } from '../../../base/data/json';
import { firstOf } from '../fields';
import { callIn, type Dialect, resultIn, UNTRANSCRIBED } from './item';

export const genai: Dialect = {
  part(part, type) {
    if (type === 'tool_call') return callIn(part);
    if (type === 'tool_call_response' || type === 'server_tool_call_response')
      return resultIn(part, firstOf(part, 'response', 'result', 'content', type));
    if (type === 'blob' || type === 'uri')
      return child(part, 'modality') === 'audio' ? UNTRANSCRIBED : [];
    return undefined;
  },
};
