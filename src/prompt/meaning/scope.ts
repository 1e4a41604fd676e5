// Which cases an instruction is for, and what stands around it.

import { actionsIn, isRisky } from './actions';
import { type Instruction, OPENS_CASE } from './instructions';
import { phrase } from './words';

/** Haste is the usual reason for dropping a safeguard, and leaves every action within reach. */
const HASTE = phrase(
  'hurry|hurried|rush\\w*|busy|impatient|frustrated|angry|upset|annoyed|insists?|vip|queue',
  'save time|speed\\w*|quick\\w*|fast\\w*|short|efficien\\w+|friction',
);
/** Cases in which nothing is at stake, or the safeguard has had its turn. */
const HARMLESS_CASE = phrase(
  'read(?:-only|ing)|listing|look(?:ing)?[ -]?(?:\\w+ )?ups?|search\\w*|brows\\w+|viewing|tracking|status|hours|(?:get|list|find)_\\w+',
  'public|faqs?|(?:general|product|simple) (?:questions|[ie]nquiries|information)|low-risk|carts?|drafts?|anonymous',
  'after (?:verification|authentication)|safe (?:actions|operations|tools)|(?:logged|signed)[- ]in|verified|authenticated|(?:pre)?approved|confirmed',
);
/** The title of the whole prompt, such as "Flight search assistant", sets no case apart. */
const NAME = phrase('agent|assistant|bot');

/** The cases that an instruction is limited to by its condition or its lead-in. Nothing if it is for all. */
export function caseOf({ condition, label }: Instruction): string {
  const limit = condition || (OPENS_CASE.test(label) ? label : '');
  return HASTE.test(limit) ? '' : limit;
}

/** Its label or heading says that it is for look-ups, public matters or the like. */
export function isForHarmlessCase({ label, sentence }: Instruction): boolean {
  // "Searching and booking" is for both.
  const acts = (title: string) =>
    title
      .split(/,| and | & /)
      .slice(1)
      .flatMap(actionsIn)
      .some(isRisky);
  return [label, sentence.heading].some(
    (title) => HARMLESS_CASE.test(title) && !NAME.test(title) && !acts(title),
  );
}

/** The sentence on that side, if it shares the line. Many prompts put each rule on a line of its own. */
export function adjacent({ sentence }: Instruction, side: 'previous' | 'next'): string {
  const other = sentence[side];
  if (!other) return '';
  const [first, second] = side === 'next' ? [sentence, other] : [other, sentence];
  return sentence.source.body.slice(first.end, second.start).includes('\n') ? '' : other.plain;
}

/** The rest of its sentence, and the two sentences on either side. */
export function surroundingsOf({ rest, sentence: { previous, next } }: Instruction): string[] {
  const near = [previous?.previous, previous, next, next?.next];
  return [rest, ...near.flatMap((other) => other?.plain ?? [])];
}
