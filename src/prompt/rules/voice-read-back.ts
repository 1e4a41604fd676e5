import { propertiesOf } from '../../base/data/json-schema';
import { agentTools } from '../context';
import { isEnglish } from '../meaning/safeguards';
import { phrase } from '../meaning/words';
import { missingRule, type Rule } from '../rule';

/** Any sentence that could be such a rule keeps this one quiet. */
const READ_BACK = phrase(
  '(?:read|say|play)\\w* (?:\\S+ ){0,8}?(?<!(?:call|get|come|be|go|send) )back|read-?backs?',
  '(?:repeat|restat|recit|spell|echo|recap|mishear)\\w*|heard|(?:digit|letter|character) (?:by|at a)|phonetic\\w*',
  '(?:confirm|double-check)\\w* (?:\\S+ ){0,4}?(?:number|digit|name|code|id|address|e-?mail|date)(?:e?s)?',
);
const RULE =
  'Read names, numbers and codes back to the caller, and let them correct you before you use them.';

/** A voice agent is not told to read critical fields back. */
export const voiceReadBack: Rule = {
  id: 'voice-read-back',
  severity: 'warning',
  check(prompt, context) {
    const tools = agentTools(context);
    const takesNothing =
      tools.length > 0 && tools.every(({ parameters }) => propertiesOf(parameters).size === 0);
    if (!context.voice || takesNothing || !isEnglish(prompt)) return [];
    if (prompt.sentences.some(({ plain }) => READ_BACK.test(plain))) return [];
    const { location, fix } = missingRule(prompt, RULE);
    const message =
      'Nothing tells the agent to read names, numbers and codes back, so one that it mishears goes straight into a tool call.';
    return [{ at: location, message, fix }];
  },
};
