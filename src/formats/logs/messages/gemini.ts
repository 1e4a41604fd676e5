// Gemini's parts have no type. Its REST API spells their keys one way, and its Python SDK another.
import { child } from '../../../base/data/json';
import { firstOf, listAt, nameIn } from '../fields';
import { callIn, type Dialect, resultIn, UNTRANSCRIBED } from './item';

export const gemini: Dialect = {
  part(part) {
    const call = firstOf(part, 'functionCall', 'function_call');
    if (call) return callIn(call);
    const result = firstOf(part, 'functionResponse', 'function_response');
    if (result) return resultIn(result, child(result, 'response'));
    const name = 'code_execution';
    const input = firstOf(part, 'executableCode', 'executable_code');
    if (input) return callIn({ name, input });
    const ran = firstOf(part, 'codeExecutionResult', 'code_execution_result');
    if (ran)
      return resultIn({ name }, child(ran, 'output'), nameIn(ran, 'outcome') !== 'OUTCOME_OK');
    const media = firstOf(part, 'inlineData', 'inline_data', 'fileData', 'file_data');
    if (nameIn(media, 'mimeType', 'mime_type')?.startsWith('audio/')) return UNTRANSCRIBED;
    const isSignature = firstOf(part, 'thoughtSignature', 'thought_signature') && !part.text;
    return media || part.thought || isSignature ? [] : undefined;
  },
  reply(response) {
    const parts = listAt(
      child(listAt(response, 'candidates')[0], 'content') ?? response.content,
      'parts',
    );
    return parts.length > 0 ? { role: 'model', parts } : undefined;
  },
};
