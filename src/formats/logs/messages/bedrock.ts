// Converse's blocks have no type: their one key tells what they are.
import { child, valueAt } from '../../../base/data/json';
import { listAt } from '../fields';
import { callIn, type Dialect, resultIn, words } from './item';

const NO_SPEECH = ['reasoningContent', 'cachePoint', 'image', 'document', 'video'];

export const bedrock: Dialect = {
  part(part, type) {
    const { toolUse, toolResult, guardContent, citationsContent } = part;
    if (toolUse) return callIn(toolUse);
    if (toolResult) return resultIn(toolResult, child(toolResult, 'content'));
    if (guardContent)
      return child(guardContent, 'image') ? [] : words(valueAt(guardContent, ['text', 'text']));
    if (citationsContent)
      return listAt(citationsContent, 'content').flatMap((one) => words(child(one, 'text')));
    return !type && NO_SPEECH.some((key) => part[key]) ? [] : undefined;
  },
  reply: (response) => child(response.output, 'message'),
};
