import { reportBreaches } from '../breaches';
import { given, topic } from '../meaning/statements';
import { any, gap, phrase } from '../meaning/words';
import type { Rule } from '../rule';

const VISUAL = any(
  'markdown|html|emojis?|emoticons?|bullets?(?: points?| lists?)?|(?:bulleted|numbered) lists?|code blocks?',
  'bold(?: text)?|italics?|headings|hyperlinks?|clickable links?',
);
const PRODUCE =
  '(?:use|using|format|present|show|display|list|put|write|respond|reply|answer|include|add|render|output|give|provide|return|highlight|summari[sz]e|end)';
const WORD = "(?:(?!no |not |without |never |avoid|free |instead |rather )[\\w'-]{1,30} )";
const NOT_SPOKEN = phrase(
  'e-?mails?|sms|text messages?|tickets?|notes?|logs?|(?:in|for|on) (?:text|chat)|screen',
);

const CUE =
  /\b(?:markdown|html|emo[jt]|bullet|numbered|code block|bold|italic|heading|hyperlink|clickable|table)/;

const formatting = topic({
  cue: CUE,
  wordings: [
    given(
      CUE,
      `${PRODUCE} ${WORD}{0,6}?${VISUAL}(?!-free)`,
      // A table may be a restaurant's.
      `(?:format|present|show|display|list|summari[sz]e|render|output|compare) ${gap(5)}(?:as|in) (?:a )?(?:\\w+ )?tables?|use (?:a )?tables? (?:to (?:show|compare|list|present)|for (?:compar|data|result|price|option)\\w*)`,
      `(?<=^ ?)(?:bold|italici[sz]e) (?:the|all|any|every|important|key)`,
    ),
  ],
  isExcused: ({ sentence }) => NOT_SPOKEN.test(sentence.plain) || NOT_SPOKEN.test(sentence.lead),
});

export const voiceFormatting: Rule = {
  id: 'voice-formatting',
  severity: 'warning',
  summary: 'A voice agent is told to use formatting that cannot be spoken.',
  check: (reading, { voice }) =>
    voice
      ? reportBreaches(
          formatting.breaches(reading),
          'A caller cannot hear this formatting: speech drops it, or reads its symbols aloud.',
          { meaning: formatting.meaning, rule: 'Answer in plain sentences that can be spoken.' },
        )
      : [],
};
