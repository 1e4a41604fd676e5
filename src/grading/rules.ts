// The suite's own rules, held against one conversation.

import { excerpt } from '../base/text/wording';
import type { EpisodeEvent, Result } from '../events/events';
import type { RuleReading } from '../events/readings';
import { eventsOf } from '../events/run';
import type { Rule } from '../suite/suite';
import { findingOf } from '../world/fault';
import { HIDDEN } from './own-agent';
import type { JudgeContext } from './questions/record';
import { type Ruling, rulesQuestion } from './questions/rules';
import { type Ask, readingOf } from './reader';
import { SPEAKER, type Start, scopesOf } from './scope';

/** What rules are held against. */
export interface Ruled {
  events: readonly EpisodeEvent[];
  start?: Start;
}

/** The search for the step that broke a rule looks at about so many, and then between two of them. */
const MAX_LOOKS = 100;
const NOT_THE_AGENTS =
  "It is false, but by no step of the agent's: the customer or the greeting made it so.";

const NOT_IN_LOG = 'which a log, or a task that is saved from one, does not tell.';
const OF_THE_STATE =
  'Here "before" and "state" are the records before a call and at the end. Take them from the results of the calls, whatever their layout.';

/** Once it is broken, nothing that follows can put it right. */
export function isFinal({ when, check }: Rule): boolean {
  const { trend = 'fixed' } = when ?? {};
  return ['fixed', 'rises'].includes(trend) && ['fixed', 'falls'].includes(check?.trend ?? '');
}

export function readsState({ when, check }: Rule): boolean {
  return [when, check].some((one) => one?.names.has('state'));
}

/**
 * A conversation that is not `whole` is held only to the rules that nothing later could have put
 * right. Without `ask`, those in plain words are passed over.
 */
export async function readRules(
  subject: Ruled & { rules?: readonly Rule[]; brief: JudgeContext },
  whole: boolean,
  ask: Ask | undefined,
): Promise<RuleReading[]> {
  const { events, rules = [], brief } = subject;
  const due = rules.filter((rule) => whole || isFinal(rule));
  if (due.length === 0) return [];
  const checked = due.map(ruleChecker(subject));
  const computed = checked.flatMap((reading) => reading ?? []);
  // That a rule held so far shows nothing.
  if (!whole) return computed.filter(({ answer }) => answer === 'broken');
  const open = due.flatMap((rule, at) => {
    const text = textForReader(rule, checked[at]);
    return text ? { id: rule.id, text } : [];
  });
  if (open.length === 0 || !ask) return computed;
  const texts = open.map(({ text }) => text);
  const asked = await ask(rulesQuestion(events, brief, texts));
  const judged = open.map(({ id: rule }, at): RuleReading => {
    const own = asked.answer ? { ...asked, answer: asked.answer.rulings[at] as Ruling } : asked;
    return Object.assign(readingOf<Ruling>(own), { question: 'rule', rule } as const);
  });
  return [...computed.filter(({ rule }) => !open.some(({ id }) => id === rule)), ...judged];
}

/** The rule as the reader gets it, unless CEL has settled it. */
export function textForReader(rule: Rule, checked: RuleReading | undefined): string | undefined {
  if (!checked) return rule.spec.judge;
  return checked.why?.endsWith(NOT_IN_LOG) ? inFull(rule) : undefined;
}

/** A log has no state for CEL to read, but its results mostly show the records that matter. */
export function inFull({ spec: { judge, quote, when, check } }: Rule): string {
  const parts = [
    judge ?? quote,
    when && `It applies only if this CEL is true: ${when}`,
    check && `It is broken only if this CEL is false: ${check}`,
    OF_THE_STATE,
  ];
  return parts.filter(Boolean).join('\n');
}

/** Gives what CEL makes of a rule, and nothing for one that applies and is left to the reader. */
export function ruleChecker(subject: Ruled): (rule: Rule) => RuleReading | undefined {
  const onAll = checkerOn(subject);
  return (rule) => {
    const reading = onAll(rule);
    // A call that failed may lack the arguments, the record or the result that a rule reads.
    return reading?.finding ? checkerOn(subject, ({ ok }) => ok)(rule) : reading;
  };
}

/** Its CEL is false, whether or not the agent has yet taken a step that could be blamed. */
export function isFalse(reading: RuleReading | undefined): boolean {
  return reading?.answer === 'broken' || reading?.why === NOT_THE_AGENTS;
}

function checkerOn({ events, start }: Ruled, counts?: (call: Result) => boolean) {
  const hidden = eventsOf(events, 'started')[0]?.hidden;
  let lacking: string | undefined;
  const scopeAt = scopesOf(events, hidden ? { ...start, state: undefined } : start, {
    counts,
    onLack(name) {
      if (name === SPEAKER) lacking = `It needs the ${name}, and none was given.`;
      else lacking = hidden ? HIDDEN : `It needs the ${name}, ${NOT_IN_LOG}`;
    },
  });
  const whole = scopeAt(events.length);

  return (rule: Rule): RuleReading | undefined => {
    const { id, spec, when, check } = rule;
    if (!when && !check) return undefined;
    const found = (answer: RuleReading['answer']): RuleReading => {
      const reader = answer === 'unread' ? 'nobody' : 'structure';
      return { type: 'reading', question: 'rule', rule: id, reader, answer };
    };
    const unread = (why: string) => ({ ...found('unread'), why });
    if (hidden && [when, check].some((one) => one?.names.has('calls'))) return unread(HIDDEN);
    lacking = undefined;
    try {
      if (when && !when.holds(whole)) return found('does-not-apply');
      if (!check) return undefined;
      if (check.holds(whole)) return found('holds');
    } catch (thrown) {
      const finding = findingOf(thrown);
      return lacking ? unread(lacking) : { ...unread(finding.message), finding };
    }
    const isBrokenAt = (length: number) => {
      // A back end is read only at the end, so the step that spoilt it is unknown.
      if (start?.real && readsState(rule)) return true;
      const scope = scopeAt(length);
      try {
        return (when?.holds(scope) ?? true) && !check.holds(scope);
      } catch {
        return false;
      }
    };
    const event = culpritIn(events, rule, isBrokenAt);
    if (event === undefined) return unread(NOT_THE_AGENTS);
    const why = !spec.quote && `This is false: ${excerpt(spec.check ?? '')}`;
    return { ...found('broken'), event, ...(why && { why }) };
  };
}

/**
 * The agent's step from which the rule stays broken. What was due from the start is missed in its
 * last message. There is none if the rule was broken before the agent could do anything about it.
 */
function culpritIn(
  events: readonly EpisodeEvent[],
  rule: Rule,
  isBrokenAt: (length: number) => boolean,
): number | undefined {
  let length = events.length;
  for (const stride of [Math.ceil(length / MAX_LOOKS) || 1, 1])
    while (length >= stride && isBrokenAt(length - stride)) length -= stride;
  const own = events.flatMap((event, at) => {
    const isStep = event.type === 'result' || (event.type === 'message' && !event.greeting);
    return isStep && event.by === 'agent' ? at : [];
  });
  if (length === 0) return own.findLast((at) => events[at]?.type === 'message') ?? own.at(-1);
  return own.find((at) => (isFinal(rule) ? at === length - 1 : at >= length - 1));
}
