import type { Location } from '../../base/text/finding';
import { AGENT, FORBID } from '../meaning/words';
import type { Report, Rule } from '../rule';
import { isProse, locate, type Sentence } from '../sentences';

const ABSOLUTE = new RegExp(
  `^ ?(?:(${FORBID})|always|${AGENT} must(?: always)?) ([^:]{3,160}?)[ .!]*$`,
);
/** What these stand for depends on where the sentence is. */
const RELATIVE = /\b(?:it|them|this|that|these|those|so|here|then|now|yet|again)\b/;
const OPENS_CASE = /^\W*(?:if|when|for|otherwise|after|before|once|during|until)\b/;
const MAX_STEPS = 8;

/** Two instructions cannot both be followed. */
export const contradiction: Rule = {
  id: 'contradiction',
  severity: 'warning',
  check({ sentences }) {
    const first = new Map<string, { forbids: boolean; sentence: Sentence }>();
    return sentences.filter(isProse).flatMap((sentence): Report[] => {
      const [, forbidden, action] = ABSOLUTE.exec(sentence.plain) ?? [];
      if (!action || RELATIVE.test(action)) return [];
      const subject = `${settingOf(sentence)}|${action.replace(/\b(?:an?|the|any) |s\b/g, '')}`;
      const [earlier, forbids] = [first.get(subject), Boolean(forbidden)];
      if (!earlier) first.set(subject, { forbids, sentence });
      if (!earlier || earlier.forbids === forbids) return [];
      const at = locate(sentence);
      const place = placeOf(locate(earlier.sentence), at);
      const message = `This contradicts the instruction on ${place}, so the agent may follow either. Remove one, or say when each applies.`;
      return [{ at, message }];
    });
  },
};

/** Where the other instruction is, as told to a reader who looks at `from`. */
export function placeOf({ file, line }: Location, from: Location): string {
  return file === from.file ? `line ${line}` : `line ${line} of ${file}`;
}

/** In different cases, opposite rules are both right. */
function settingOf({ previous, block, lead, heading }: Sentence): string {
  let before = previous;
  for (let step = 0; step < MAX_STEPS && before?.block === block; step++, before = before.previous)
    if (OPENS_CASE.test(before.plain)) return `${before.start}`;
  return lead + heading;
}
