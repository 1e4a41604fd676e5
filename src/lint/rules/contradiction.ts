import type { ToolInfo } from '../../world/domain';
import { actionsIn, isRisky } from '../meaning/actions';
import { confirmation } from '../meaning/confirmation';
import { directivesOf } from '../meaning/directives';
import { escalation } from '../meaning/escalation';
import { honesty } from '../meaning/honesty';
import { agentTools, scopeOf } from '../meaning/scope';
import type { Statement } from '../meaning/statements';
import { unverifiedOf, verification } from '../meaning/verification';
import { waiversOf } from '../meaning/waivers';
import type { Reading } from '../reading/reading';
import { locate, type Sentence } from '../reading/sentences';
import type { Rule } from '../rule';

type Clash = [sentence: Sentence, against: Sentence];

export const contradiction: Rule = {
  id: 'contradiction',
  severity: 'warning',
  summary: 'Two instructions cannot both be followed.',
  check(reading, context) {
    const reported = new Map<Sentence, Sentence>();
    for (const [sentence, against] of [
      ...opposites(reading),
      ...brokenSafeguards(reading, agentTools(context)),
    ]) {
      if (sentence !== against && reported.get(against) !== sentence)
        reported.set(sentence, against);
    }
    return [...reported].map(([sentence, against]) => {
      const { file, line } = locate(against);
      const place = against.source === sentence.source ? `line ${line}` : `line ${line} of ${file}`;
      return {
        at: locate(sentence),
        message: `This contradicts the instruction on ${place}, so the agent may follow either. Remove one, or say when each applies.`,
      };
    });
  },
};

function opposites({ sentences }: Reading): Clash[] {
  const first = new Map<string, { value: string; sentence: Sentence }>();
  const clashes: Clash[] = [];
  for (const sentence of sentences) {
    for (const { subject, value } of directivesOf(sentence)) {
      const earlier = first.get(subject);
      if (!earlier) first.set(subject, { value, sentence });
      else if (earlier.value !== value) clashes.push([sentence, earlier.sentence]);
    }
  }
  return clashes;
}

const QUALIFIED = /(?<!even )\b(?:if|when|unless|except|under|over|below|above)\b/;

/** A safeguard and its waiver clash if they have the same reach. A narrower one is an exception. */
function brokenSafeguards(reading: Reading, tools: readonly ToolInfo[]): Clash[] {
  const reach = (statement: Statement) => {
    if (QUALIFIED.test(statement.sentence.plain)) return [];
    const scope = scopeOf(statement, tools);
    return scope.kind === 'all' ? ['all'] : actionsIn(scope.text).filter(isRisky);
  };
  const everywhere = () => ['all'];
  return [
    ...pair(waiversOf(reading, tools), () => confirmation.safeguards(reading), reach),
    ...pair(unverifiedOf(reading, tools), () => verification.safeguards(reading), reach),
    ...pair(honesty.breaches(reading), () => honesty.safeguards(reading), everywhere),
    ...pair(escalation.breaches(reading), () => escalation.safeguards(reading), everywhere),
  ];
}

function pair(
  breaches: readonly Statement[],
  safeguards: () => readonly Statement[],
  reach: (statement: Statement) => string[],
): Clash[] {
  if (breaches.length === 0) return [];
  const guarded = new Map<string, Sentence>();
  for (const safeguard of safeguards().filter(
    ({ sentence }) => sentence.block.kind !== 'heading',
  )) {
    for (const key of reach(safeguard)) if (!guarded.has(key)) guarded.set(key, safeguard.sentence);
  }
  return breaches.flatMap((breach): Clash[] => {
    const against = reach(breach)
      .map((key) => guarded.get(key))
      .find(Boolean);
    return against ? [[breach.sentence, against]] : [];
  });
}
