import { spellsOut } from '../../text/spelling';
import type { Step } from '../trail/trail';
import type { Mark, Measure } from './measure';

const CORRECTS =
  /\b(?:I (?:said|meant)\b|(?:that|this|it)(?:['’]s| is| was) (?:wrong|incorrect|not (?:right|correct|what I|my))|(?:that|this|it) isn['’]t (?:right|correct|my)|you (?:misheard|misunderstood|(?:got|have) (?:\w+ ){1,3}wrong)|correction\b)|^\W*no\W+(?:it['’]s|it is|it should be)\b(?! (?:fine|ok|all|not))/i;

/** Each field that is given again or spelt counts once, as does a correction that names no field. */
export function userEffort(trail: readonly Step[]): Measure {
  const marks = trail.flatMap((step): Mark[] => {
    if (step.type !== 'told') return [];
    const { event, message, fields } = step;
    const corrects = CORRECTS.test(message.said);
    const spells = spellsOut(message.said);
    const efforts = fields.flatMap(({ field: { name, value }, again }) => {
      if (spells && !message.said.includes(value)) return `spelt out ${name}`;
      return again ? `${corrects ? 'corrected' : 'repeated'} ${name}` : [];
    });
    if (efforts.length === 0 && corrects) efforts.push('corrected the agent');
    if (efforts.length === 0 && spells && fields.length === 0) efforts.push('spelt something out');
    return efforts.map((effort) => ({ event, good: false, note: `The customer ${effort}` }));
  });
  return { sum: marks.length, n: 1, marks };
}
