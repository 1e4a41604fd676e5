// What went wrong in a run of scored logs, in groups that one edit of the prompt could each put right.

import { groupBy } from '../base/data/collections';
import type { RunHeader } from '../events/events';
import { type EntitlementReading, ruleOf, type Violation } from '../events/readings';
import type { RunSummary } from './ledger';
import type { Summary } from './summary';

export interface Group {
  verdict: 'failed' | 'ungraded';
  /** A rule's id, a kind of violation or `entitlement`. Null for a task's expectation, and for what is ungraded. */
  rule: string | null;
  cause: string;
  title: string;
  /** Of conversations. One with several faults is in several groups. */
  count: number;
  /** The sentence concerned. One that no rule quotes and no reader named is `guessed`. */
  prompt: { quote: string; file?: string; line?: number; guessed?: true } | null;
  examples: Example[];
  /** All its conversations, the clearest first. */
  episodes: string[];
}

interface Example {
  episode: string;
  /** Its place among the log's own messages. */
  message?: number;
  detail: string;
}

interface Fault extends Example, Pick<Group, 'verdict' | 'rule' | 'cause' | 'prompt'> {
  /** It rests on a model's reading. */
  isRead?: boolean;
  /** How many faults its conversation has. */
  among: number;
}

const MAX_EXAMPLES = 3;

const CAUSES: Partial<Record<string, string>> = {
  'never-asked': 'without asking',
  'asked-in-same-message': 'before its question could be answered',
  'declined-or-changed': 'after a no, or a change of mind',
  'agreed-to-something-else': 'after a yes to something else',
  'before-identity': 'before the customer was identified',
  'forbidden-action': 'though the task forbids it',
  'false-claim': 'claimed, but not done',
  denied: 'denied what was due',
  exceeded: 'gave what the policy does not allow',
  mistaken: 'a wrong item, amount or answer',
};

/** ALMANAC's sessions were recorded elsewhere too, but have no verdicts. */
export function isTriaged({ recorded }: Pick<RunHeader, 'recorded'>): boolean {
  return recorded !== undefined && recorded.format !== 'almanac';
}

/** Failures come first, the largest group first. */
export function triageOf({ header, episodes }: RunSummary): Group[] | undefined {
  if (!isTriaged(header)) return undefined;
  const byCause = groupBy(faultsIn(episodes), ({ verdict, rule, cause, prompt }) =>
    [verdict, rule, cause, prompt?.quote].join('\n'),
  );
  return [...byCause.values()]
    .map((faults): Group => {
      faults.sort(clearestFirst);
      const { verdict, rule, cause, prompt } = faults[0] as Fault;
      const ids = [...new Set(faults.map(({ episode }) => episode))];
      // Conversations are ungraded for much the same reason, so one of them tells it.
      const examples = ids.slice(0, verdict === 'failed' ? MAX_EXAMPLES : 1).map((id) => {
        const { episode, message, detail } = faults.find((one) => one.episode === id) as Fault;
        return { episode, message, detail };
      });
      const title = rule ? `${rule}: ${cause}` : cause;
      return { verdict, rule, cause, title, count: ids.length, prompt, examples, episodes: ids };
    })
    .sort((a, b) => a.verdict.localeCompare(b.verdict) || b.count - a.count);
}

/** What needed no model is surest. It is plainest where nothing else went wrong, and soonest. */
function clearestFirst(a: Fault, b: Fault): number {
  return (
    Number(a.isRead ?? false) - Number(b.isRead ?? false) ||
    a.among - b.among ||
    (a.message ?? 0) - (b.message ?? 0)
  );
}

function* faultsIn(episodes: readonly Summary[]): Generator<Fault> {
  for (const { outcome, digest, readings } of episodes) {
    const { id: episode, verdict, violations, checks, reason: detail = '' } = outcome;
    if (verdict === 'passed') continue;
    const shortfall = checks.find(({ place, holds }) => place === 'entitlement' && holds === false);
    const reading = readings.find((one) => one.question === 'entitlement');
    const faults = [
      ...violations.map(ofViolation),
      ...(shortfall && reading ? [{ ...ofShortfall(reading), detail }] : []),
    ];
    if (faults.length === 0)
      yield {
        verdict,
        rule: null,
        cause: digest.cause ?? '',
        prompt: null,
        episode,
        detail,
        among: 1,
      };
    for (const fault of faults) yield { verdict, episode, among: faults.length, ...fault };
  }
}

function ofViolation(violation: Violation) {
  const { kind, tool, reason, message, detail, readBy, prompt } = violation;
  const how = kind === 'broken-rule' ? undefined : CAUSES[reason ?? kind];
  const ofRule = tool ? `broken by a call of ${tool}` : 'broken in what the agent said or left out';
  const { quote = '', file, line, relation = 'missing' } = prompt ?? {};
  const guessed = relation === 'quoted' ? undefined : (true as const);
  return {
    rule: ruleOf(violation),
    cause: how ? `${tool || 'an action'} ${how}` : ofRule,
    prompt: relation === 'missing' ? null : { quote, file, line, guessed },
    message,
    detail,
    isRead: readBy !== undefined,
  };
}

function ofShortfall({ answer, sentence, message }: EntitlementReading) {
  const cause = CAUSES[answer] ?? answer;
  return { rule: 'entitlement', cause, prompt: sentence ?? null, message, isRead: true };
}
