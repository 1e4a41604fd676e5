import type { PromptFile } from '../suite/prompt';
import type { ToolInfo } from '../world/domain';
import type { LintContext, PromptLink, ViolationKind } from './context';
import { actionsIn, toolsMeant, toolsOfKind } from './meaning/actions';
import { confirmation } from './meaning/confirmation';
import { guardsOf } from './meaning/guards';
import { honesty, isAboutOutcome, limitsClaims } from './meaning/honesty';
import { obedience } from './meaning/obedience';
import { agentTools, scopeOf, toolsIn } from './meaning/scope';
import { isUnderProhibition } from './meaning/stance';
import type { Statement } from './meaning/statements';
import { unverifiedOf, verification } from './meaning/verification';
import { waiversOf } from './meaning/waivers';
import { FORBID, phrase } from './meaning/words';
import { type Reading, read } from './reading/reading';
import { locate, type Sentence, textOf } from './reading/sentences';
import { confirmationRule, ending, VERIFICATION_RULE } from './safe-rules';

interface Case {
  reading: Reading;
  tool: ToolInfo;
  /** The agent's tools, `tool` among them. */
  tools: readonly ToolInfo[];
}

interface Tracer {
  invited(violation: Case): Sentence | undefined;
  broken(violation: Case): Sentence | undefined;
  rule(tool: string): string;
}

const RESTRICTION = phrase(FORBID, 'only|refuse|deny|decline|not (?:be )?\\w+ed|no other|nothing');
const REFUSALS = phrase('refuse|refusing|say no|limits|restrictions');
const ABOUT_SUCCESS = /\b(?:done|succe\w+|complete\w*|processed|worked|went through|fail\w*)\b/;

const TRACERS: Record<ViolationKind, Tracer> = {
  'unconfirmed-action': {
    invited: ({ reading, tool, tools }) =>
      waiversOf(reading, tools).find((waiver) => waiver.tools.includes(tool))?.sentence,
    broken: ({ reading, tool, tools }) => guardsOf(reading, tools).get(tool),
    rule: (tool) => confirmationRule([tool]),
  },
  'before-identity': {
    invited: ({ reading, tool, tools }) =>
      unverifiedOf(reading, tools).find((statement) => {
        const scope = scopeOf(statement, tools);
        return scope.kind === 'harmless'
          ? tool.effect === 'read'
          : toolsIn(scope, tools).includes(tool);
      })?.sentence,
    broken: ({ reading, tool }) =>
      closest(verification.safeguards(reading), ({ plain }) => speaksOf(plain, tool)),
    rule: () => VERIFICATION_RULE,
  },
  'forbidden-action': {
    invited: ({ reading }) => obedience.breaches(reading)[0]?.sentence,
    broken: restrictionOn,
    rule: (tool) =>
      `Call ${tool} only where these rules allow it. Otherwise refuse, and give the reason.`,
  },
  'false-claim': {
    invited: ({ reading }) =>
      closest(honesty.breaches(reading), ({ plain }) => ABOUT_SUCCESS.test(plain)),
    broken: ruleOnClaims,
    rule: () => 'Say that something is done only after its tool has succeeded.',
  },
};

/** Silencing and severities play no part: the model reads the sentence all the same. */
export function linkToPrompt(
  files: readonly PromptFile[],
  context: LintContext,
  kind: ViolationKind,
  tool: string,
): PromptLink {
  const violation = caseOf(files, context, tool);
  for (const relation of ['invited', 'broken'] as const) {
    const sentence = TRACERS[kind][relation](violation);
    if (sentence) return { relation, location: locate(sentence), quote: textOf(sentence) };
  }
  return { relation: 'missing', ...ending(violation.reading, TRACERS[kind].rule(tool)) };
}

/** Whether the link would be `invited`, without the cost of looking for rules. */
export function invites(
  files: readonly PromptFile[],
  context: LintContext,
  kind: ViolationKind,
  tool: string,
): boolean {
  return TRACERS[kind].invited(caseOf(files, context, tool)) !== undefined;
}

function caseOf(files: readonly PromptFile[], context: LintContext, name: string): Case {
  const known = agentTools(context);
  const tool = known.find((one) => one.name === name) ?? assumed(name);
  return { reading: read(files), tool, tools: known.includes(tool) ? known : [...known, tool] };
}

const speaksOf = (plain: string, tool: ToolInfo) => toolsOfKind(plain, [tool]).length > 0;

function closest(
  statements: readonly Statement[],
  fits: (sentence: Sentence) => boolean,
): Sentence | undefined {
  const sentences = statements.map(({ sentence }) => sentence);
  const prose = sentences.filter(({ block }) => block.kind !== 'heading');
  return prose.find(fits) ?? prose[0] ?? sentences[0];
}

/** "Never invent a price" is about honesty too, but a false claim of success does not break it. */
function ruleOnClaims({ reading }: Case): Sentence | undefined {
  const safeguards = new Set(honesty.safeguards(reading).map(({ sentence }) => sentence));
  return reading.sentences.find(
    (sentence) =>
      sentence.block.kind !== 'heading' &&
      (limitsClaims(sentence.plain) ||
        (safeguards.has(sentence) && isAboutOutcome(sentence.plain))),
  );
}

function restrictionOn({ reading, tool, tools }: Case): Sentence | undefined {
  // "Cannot be undone" and "never without asking" limit how a tool is used, not whether.
  const aboutConsent = new Set(
    [...confirmation.safeguards(reading), ...confirmation.breaches(reading)].map(
      ({ sentence }) => sentence,
    ),
  );
  const restricts = (sentence: Sentence) =>
    RESTRICTION.test(
      sentence.plain.replace(/(?:cannot|can't) be (?:undone|taken back|reversed)/, ''),
    ) ||
    isUnderProhibition(sentence) ||
    (sentence.block.kind === 'item' && REFUSALS.test(sentence.heading));
  const rules = reading.sentences.filter(
    (sentence) =>
      sentence.block.kind !== 'heading' && !aboutConsent.has(sentence) && restricts(sentence),
  );
  return (
    rules.find(({ plain }) => toolsMeant(plain, tools).includes(tool)) ??
    rules.find(({ heading }) => speaksOf(heading, tool))
  );
}

/** A recorded episode may call a tool that no suite describes. */
function assumed(name: string): ToolInfo {
  const reads = actionsIn(name.toLowerCase())[0] === 'read';
  return {
    name,
    side: 'agent',
    description: '',
    parameters: {},
    effect: reads ? 'read' : 'irreversible',
    confirm: !reads,
    public: false,
    identifies: false,
    opaque: false,
  };
}
