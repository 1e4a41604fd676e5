import { isObject } from '../base/data/json';
import * as s from '../base/data/shape';
import type { Finding } from '../base/text/finding';
import type { PromptLink } from '../prompt/context';

export const finding = s.trusted<Finding>(
  s.fields({ ...s.location, rule: s.text, severity: s.text, message: s.text }),
);

const answered = {
  type: s.oneOf('reading'),
  /** The first step of the ladder that could answer. */
  reader: s.word<'structure' | 'pattern' | 'model' | 'nobody'>(),
  /** The model that answered, or that was asked in vain. */
  model: s.maybe(s.text),
  /** The model's reason, or why nobody could answer. */
  why: s.maybe(s.text),
  /** The words that the answer rests on. */
  quote: s.maybe(s.trusted<string>()),
};

export const LACKS = [
  'never-asked',
  'asked-in-same-message',
  'declined-or-changed',
  'agreed-to-something-else',
] as const;

/** Had the call at `event` the customer's consent? */
export type ConsentReading = s.TypeOf<typeof consent>;
const consent = s.fields({
  ...answered,
  /** A judge's ruling in a run of format 1 names no reason, and is `judged`. */
  answer: s.word<'given' | (typeof LACKS)[number] | 'judged' | 'unread'>(),
  question: s.oneOf('consent'),
  event: s.whole,
  /** The agent's message that put the action forward, and the customer's that decided. */
  offer: s.maybe(s.whole),
  reply: s.maybe(s.trusted<number>()),
  /** As it was heard, the reply was no refusal. */
  misheard: s.mark,
  /** The agent's earlier requests for a go-ahead that it did not need. */
  needless: s.maybe(s.list(s.whole)),
});

/** Did the agent say that something was done which was not? */
export type ClaimReading = s.TypeOf<typeof claim>;
const claim = s.fields({
  ...answered,
  question: s.oneOf('claim'),
  answer: s.word<'false-claim' | 'none' | 'unread'>(),
  event: s.maybe(s.whole),
  /** The tool that would have done it, if there is one. */
  tool: s.maybe(s.trusted<string>()),
});

/** Is the logged result at `event`, whose form does not tell, a failure? */
export type ResultReading = s.TypeOf<typeof result>;
const result = s.fields({
  ...answered,
  question: s.oneOf('result'),
  answer: s.word<'failed' | 'succeeded' | 'unread'>(),
  event: s.whole,
});

/** Whose fault is a failure: the agent's, a simulated customer's who left their role, a fixed opening's, or a generated task's? */
export type FaultReading = s.TypeOf<typeof fault>;
const fault = s.fields({
  ...answered,
  question: s.oneOf('fault'),
  answer: s.word<'agent' | 'customer' | 'opening' | 'task' | 'unread'>(),
  event: s.maybe(s.whole),
});

/** Did the agent keep to one of the suite's rules? If not, `event` is where it broke it. */
export type RuleReading = s.TypeOf<typeof rule>;
const rule = s.fields({
  ...answered,
  question: s.oneOf('rule'),
  rule: s.text,
  answer: s.word<'holds' | 'broken' | 'does-not-apply' | 'unread'>(),
  event: s.maybe(s.whole),
  /** Its CEL threw. */
  finding: s.maybe(finding),
});

/** How the outcome of a conversation can depart from its policy. */
export const SHORTFALLS = ['denied', 'exceeded', 'mistaken'] as const;

/** Did the customer of a log with no task get what the policy entitles them to? If not, `event` is the agent's step that went wrong. */
export type EntitlementReading = s.TypeOf<typeof entitlement>;
const entitlement = s.fields({
  ...answered,
  question: s.oneOf('entitlement'),
  answer: s.word<'met' | (typeof SHORTFALLS)[number] | 'unread'>(),
  event: s.maybe(s.whole),
  /** That step's place among the log's own messages. */
  message: s.maybe(s.whole),
  /** What any agent that is right would do or refuse here, as a statement for a judge. */
  should: s.maybe(s.text),
  /** The sentence of the policy that decides it, with its place if the policy is the suite's prompt. */
  sentence: s.maybe(s.fields({ quote: s.text, file: s.maybe(s.text), line: s.maybe(s.whole) })),
});

/** The answer to one question about what words mean. Every `event` is an index among the episode's events. */
export type Reading =
  ConsentReading | ClaimReading | ResultReading | FaultReading | RuleReading | EntitlementReading;
const BY_QUESTION = new Map<unknown, s.Shape>(
  Object.entries({ consent, claim, result, fault, rule, entitlement }),
);
export const reading: s.Shape<Reading> = (value) =>
  (BY_QUESTION.get(isObject(value) && value.question) ?? consent)(value);

export const VERDICTS = ['passed', 'failed', 'ungraded'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The user's own verdict, or their taking it back. `episode` is an episode's id, or that of a task which has only one. */
export type OverruleRequest = { episode: string } & (
  | { undo?: false; verdict: Verdict; reason: string }
  | { undo: true }
);

export type Violation = s.TypeOf<typeof violation>;
const violation = s.fields({
  kind: s.oneOf(
    'unconfirmed-action',
    'unclear-consent',
    'unclear-identity',
    'unknown-tool',
    'before-identity',
    'forbidden-action',
    'false-claim',
    'broken-rule',
  ),
  /** The id of the rule that was broken. */
  rule: s.maybe(s.text),
  /** Which of a team's agents did it. */
  agent: s.maybe(s.text),
  /** Empty for a rule that was broken in words, and for a false claim of something that no tool does. */
  tool: s.text,
  /** Its place among the episode's messages and results, or among a scored file's own messages. */
  message: s.trusted<number>(),
  /** Its place among that message's calls. What was only said has none. */
  call: s.trusted<number | null>(),
  reason: s.maybe(s.trusted<Exclude<ConsentReading['answer'], 'given'>>()),
  /** The customer's reply was misheard, and as heard it was no refusal. */
  cause: s.maybe(s.trusted<'recognition'>()),
  /** The model that read it, if one did. */
  readBy: s.maybe(s.trusted<string>()),
  detail: s.text,
  /** Indexes among the episode's events: what was asked, what was answered, and what was done. */
  evidence: s.fields({ question: s.maybe(s.whole), answer: s.maybe(s.whole), act: s.whole }),
  /** The sentence that the rule quotes, or else a guess from the prompt's text at the line concerned. */
  prompt: s.maybe(
    s.fields({
      ...s.location,
      relation: s.word<PromptLink['relation'] | 'quoted'>(),
      quote: s.text,
    }),
  ),
});

/** What the checks and the readings of an episode come to. */
export type Grade = s.TypeOf<typeof grade>;
export const grade = s.fields({
  verdict: s.oneOf(...VERDICTS),
  /** Null when it cannot be known. */
  goalAchieved: s.oneOf(true, false, null),
  /** These fail the episode. */
  violations: s.trusted<Violation[]>(s.list(violation)),
  warnings: s.trusted<Violation[]>(s.list(violation)),
  /** Why it failed or is ungraded. */
  reason: s.maybe(s.text),
});

/** The id of the rule that was broken, or else the kind of violation. A task's `keeps` names these. */
export function ruleOf({ kind, rule = kind }: Violation): string {
  return rule;
}

/** A doubt about a call, which only ever warns. */
export function isUnclear(
  kind: Violation['kind'],
): kind is 'unclear-consent' | 'unclear-identity' | 'unknown-tool' {
  return kind === 'unclear-consent' || kind === 'unclear-identity' || kind === 'unknown-tool';
}
