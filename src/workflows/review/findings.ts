import { byPosition, type Finding, type Location, overlaps } from '../../base/text/finding';
import { agentTools, type LintContext, needsConsent } from '../../prompt/context';
import { findQuote } from '../../prompt/find-quote';
import { lintPrompt, RULES } from '../../prompt/lint';
import type { PromptFile } from '../../prompt/prompt';
import { placeOf } from '../../prompt/rules/contradiction';
import { locate, parsePrompt } from '../../prompt/sentences';
import { silencedIn } from '../../prompt/silence';
import { maskedText } from './paragraphs';
import type { Quote, Remark } from './review';

/** The rules whose findings are about what a sentence means, so that other words can mend them. */
export const REWRITABLE = [
  'skip-confirmation',
  'skip-verification',
  'fabricate',
  'no-escalation',
  'blind-obedience',
  'contradiction',
  'voice-formatting',
  'model-review',
];
const REVIEWED = RULES.filter(({ id }) => REWRITABLE.includes(id) || id === 'unguarded-tool');
/** For a remark that names none of those. */
const OTHER = { id: 'model-review', severity: 'warning' } as const;

/** What the patterns find, and each of a model's remarks that adds to it and whose words still stand. */
export function lintWithReview(
  files: readonly PromptFile[],
  context: LintContext,
  remarks: readonly Remark[],
): Finding[] {
  const findings = lintPrompt(files, context);
  if (remarks.length === 0) return findings;
  const silenced = silencedIn(files);
  const masked = files.map((file) => ({ ...file, text: maskedText(file) }));
  const sentences = parsePrompt(files).sentences.map((sentence) => locate(sentence));
  const find = (quote: Quote) => findQuote(masked, quote.text, quote)?.at;
  // A pattern and a model may mark different words of one sentence.
  const widen = (at: Location) => [at, ...sentences.filter((other) => overlaps(at, other))];
  const isToldOfTools = findings.some(({ rule }) => rule === 'unguarded-tool');

  for (const remark of remarks) {
    const { id: rule, severity: usual } = REVIEWED.find(({ id }) => id === remark.rule) ?? OTHER;
    const severity = context.severities?.[rule] ?? usual;
    const [at, against] = [find(remark.quote), remark.against && find(remark.against)];
    if (severity === 'off' || !at || (remark.against && !against)) continue;
    if (rule === 'voice-formatting' && !context.voice) continue;
    if (rule === 'unguarded-tool' && (isToldOfTools || !namesRiskyTool(remark, context))) continue;
    const where = against ? ` It contradicts ${placeOf(against, at)}.` : '';
    const finding = { ...at, rule, severity, message: remark.message + where };
    const places = [at, against ?? []].flat().flatMap(widen);
    const isKnown = findings.some(
      (other) =>
        (other.rule === rule || rule === OTHER.id) && places.some((one) => overlaps(one, other)),
    );
    if (!isKnown && !places.some((one) => silenced({ ...finding, ...one }))) findings.push(finding);
  }
  return findings.sort(byPosition);
}

function namesRiskyTool({ tool }: Remark, context: LintContext): boolean {
  return agentTools(context).some((one) => one.name === tool && needsConsent(one));
}
