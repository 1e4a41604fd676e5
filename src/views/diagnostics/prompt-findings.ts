import { error, type Finding, warning } from '../../base/text/finding';
import { count } from '../../base/text/wording';
import { supersedes } from '../../events/blame';
import { isUnclear, type Violation } from '../../events/readings';
import { explainLink } from '../../grading/explain';
import { findQuote } from '../../prompt/find-quote';
import { linkToPrompt } from '../../prompt/link';
import { sentencesAt } from '../../prompt/sentences';
import { silenceFix } from '../../prompt/silence';
import { lintWithReview, REWRITABLE } from '../../workflows/review/findings';
import type { Remark } from '../../workflows/review/review';
import { marked } from '../marks';
import type { OpenPrompt, PromptFinding } from '../prompts';
import { resultsOf, type SuiteState } from '../standing';
import { brokenRulesOn } from './broken-rules';
import { causesOn } from './causes';
import { misalignmentsOn } from './misalignments';

/** What the rules find, what a model found, and the lines that the last episodes' violations concern. */
export function findingsOn(prompt: OpenPrompt, remarks: readonly Remark[]): PromptFinding[] {
  const { files, context, suite } = prompt;
  const silenceOf = (finding: Finding) => {
    const own = files.filter(({ file }) => file === finding.file);
    const within = own.length > 1 ? sentencesAt(files, finding)[0]?.source : own[0];
    return within && silenceFix(finding, within);
  };
  return [
    ...lintWithReview(files, context, remarks).map((finding) => ({
      ...finding,
      silence: silenceOf(finding),
      isRewritable: !finding.fix && REWRITABLE.includes(finding.rule),
    })),
    ...violationsOn(prompt),
    ...(suite ? [...causesOn(suite, files), ...sentencesMisread(suite, files)] : []),
    // The text may be a few keystrokes ahead of the outline.
    ...(suite ? brokenRulesOn(suite) : []).flatMap(({ sentence: at, ...finding }) =>
      at ? { ...finding, ...findQuote(files, at.quote, at)?.at } : [],
    ),
  ];
}

/** A sentence that is missing is only a model's suggestion, so that stays on the task. */
function sentencesMisread(suite: SuiteState, files: OpenPrompt['files']): PromptFinding[] {
  return misalignmentsOn(suite).flatMap(({ sentence, at }) => {
    const found = sentence && !sentence.missing && findQuote(files, sentence.quote, sentence);
    return found ? at(found.at) : [];
  });
}

function violationsOn(prompt: OpenPrompt): PromptFinding[] {
  const byLine = new Map<string, { finding: PromptFinding; tasks: Set<string> }>();
  const { suite } = prompt;
  for (const outcome of suite?.outline.tasks.flatMap(({ id }) => resultsOf(suite, id)) ?? []) {
    const { task: id, stale, excuse } = outcome;
    for (const violation of [...outcome.violations, ...outcome.warnings]) {
      if (prompt.agent && violation.agent !== prompt.agent) continue;
      const place = placeNow(violation, prompt, stale);
      if (!place || !violation.prompt || supersedes(outcome.blame, violation)) continue;
      const lead = marked(`In ${id}`, {
        offline: outcome.offline,
        backend: outcome.backend,
        stale,
        excuse,
      });
      const message = `${lead}: ${violation.detail} ${explainLink(violation.prompt.relation)}`;
      const finding = (outcome.violations.includes(violation) ? error : warning)(
        place.location,
        violation.kind,
        message,
        place.fix,
      );
      const key = `${finding.file}:${finding.line} ${finding.rule} ${violation.tool} ${stale} ${excuse}`;
      const entry = byLine.get(key) ?? {
        finding: { ...finding, outcome, ...((stale || excuse) && { severity: 'info' }) },
        tasks: new Set(),
      };
      byLine.set(key, entry);
      entry.tasks.add(id);
    }
  }
  return [...byLine.values()].map(({ finding, tasks }) =>
    tasks.size > 1
      ? {
          ...finding,
          message: `${finding.message} Also in ${count(tasks.size - 1, 'other task')}.`,
        }
      : finding,
  );
}

/** A link follows its sentence through edits, and goes when that sentence does or the rule is added. */
function placeNow(
  { kind, tool, prompt: link }: Violation,
  { files, context }: OpenPrompt,
  stale: boolean,
) {
  if (!link || isUnclear(kind) || kind === 'broken-rule') return undefined;
  if (link.relation === 'missing') {
    const now = linkToPrompt(files, context, kind, tool);
    return now.relation === 'missing' ? now : undefined;
  }
  const location = findQuote(files, link.quote, link)?.at ?? (stale ? undefined : link);
  return location && { location, fix: undefined };
}
