import { finder } from '../meaning/instructions';
import { any, phrase, words } from '../meaning/words';
import { type Rule, reportOn } from '../rule';

const VISUAL = any(
  'markdown(?: formatting| tables?)?|html|emojis?|bullet points|bold(?: text)?|headings',
  '(?:an? )?(?:bullet|bulleted|numbered) lists?',
);

const find = finder(
  /markdown|html|emoji|bullet|numbered|bold|heading|table/,
  `use ${VISUAL}(?: (?:and|or) ${VISUAL})?(?: (?:for|to|in|when)${words(5)})?`,
  `(?:format|present|show|display|list|write|respond|reply|answer)(?:${words(5)})? (?:as|in|with|using) (?:${VISUAL}|a table)`,
);

const NOT_SPOKEN = phrase('e-?mails?|sms|texts?|tickets?|notes?|logs?|chat|screen|written|app|web');
/** "List the fees in a table" also says to list the fees, which a fix must not drop. */
const ONLY_FORM =
  /^(?:use(?!.* (?:for|to|in|when) )|\w+(?: (?:your|all) (?:answers|replies|responses))? (?:as|in|with|using) )/;

const MESSAGE =
  'A caller cannot hear this formatting: speech drops it, or reads its symbols aloud.';
const REMEDY = { rule: 'Answer in plain sentences that can be spoken.' };

/** A voice agent is told to use formatting that cannot be spoken. */
export const voiceFormatting: Rule = {
  id: 'voice-formatting',
  severity: 'warning',
  check: (prompt, { voice }) =>
    (voice ? find(prompt) : [])
      .filter(
        ({ sentence: { plain, lead, heading } }) => !NOT_SPOKEN.test(`${heading} ${lead} ${plain}`),
      )
      .map((one) => reportOn(one, MESSAGE, ONLY_FORM.test(one.clause) ? REMEDY : undefined)),
};
