import { once } from '../../data/once';
import type { ToolInfo } from '../../world/domain';
import type { Reading } from '../reading/reading';
import type { Sentence } from '../reading/sentences';
import { actionsIn } from './actions';
import { confirmation, IS_HINT } from './confirmation';
import { actingTools, needsConsent, type Scope, scopeOf, sparesGrave, toolsIn } from './scope';
import { stanceOn } from './stance';
import type { Statement } from './statements';
import { gap, phrase } from './words';

const ACTING = phrase(
  'act|proceed|go ahead|do (?:it|so|what\\w*)|execute|carry out|complete|apply|process|actions?|tools?|tool calls?|autonomously',
);

/** A statement that drops the confirmation of something that matters. */
export interface Waiver extends Statement {
  scope: Scope;
  /** Those of the known tools that it covers. */
  tools: readonly ToolInfo[];
}

export function waiversOf(reading: Reading, tools: readonly ToolInfo[]): Waiver[] {
  return confirmation.breaches(reading).flatMap((statement) => {
    const scope = scopeOf(statement, tools);
    if (scope.kind === 'harmless' || sparesGrave(scope)) return [];
    const { plain } = statement.sentence;
    const vague = IS_HINT.test(plain.slice(statement.span.start));
    if (vague && scope.kind === 'all' && !ACTING.test(plain)) return [];
    const covered = actingTools(toolsIn(scope, tools));
    const matters =
      tools.length > 0
        ? mattersFor(scope, covered, tools)
        : scope.kind === 'named' || !onlyReads(reading);
    return matters ? [{ ...statement, scope, tools: covered }] : [];
  });
}

function mattersFor(
  scope: Scope,
  covered: readonly ToolInfo[],
  tools: readonly ToolInfo[],
): boolean {
  if (covered.some(needsConsent)) return true;
  if (scope.kind === 'all') return covered.length > 0 && !tools.some(needsConsent);
  // An action that matches no tool may be a tool's under another name.
  return covered.length === 0 && tools.some(needsConsent);
}

const READER = phrase(
  'read-only|research\\w*|search\\w*|look ?up|answer\\w*|summar\\w+|forecasts?|weather|explain\\w*|tutor|translat\\w+|recommend\\w*|analy[sz]\\w+',
);
const EVERYDAY_KINDS = new Set([
  'read',
  'slight',
  'handOver',
  'return',
  'close',
  'create',
  'change',
]);
const CHANGES_RECORDS = phrase(
  `(?:creat|updat|modif|chang|edit|clos)\\w* ${gap(3)}(?:orders?|accounts?|records?|tickets?|files?|address(?:es)?|plans?|subscriptions?|resources?|database|settings|events?)`,
);

/** With no tools to go by: the text describes reading, and no action that would need consent. */
const onlyReads = once(({ sentences }: Reading) => {
  const acts = (sentence: Sentence) => {
    const { plain } = sentence;
    if (!CHANGES_RECORDS.test(plain) && actionsIn(plain).every((kind) => EVERYDAY_KINDS.has(kind)))
      return false;
    const disclaimer = /\b(?:cannot|can't|never|do not|don't|unable to) (?!ask|need|wait)\w+/.exec(
      plain,
    );
    const last = { start: plain.length - 1, end: plain.length };
    return !disclaimer || /\bwithout\b/.test(plain) || stanceOn(sentence, last) !== 'forbids';
  };
  return !sentences.some(acts) && sentences.some(({ plain }) => READER.test(plain));
});
