import { asText, child } from '../../base/data/json';
import type { Finding } from '../../base/text/finding';
import { SetupError } from '../../base/text/setup-error';
import { excerpt } from '../../base/text/wording';
import type { LintContext } from '../../prompt/context';
import type { PromptFile } from '../../prompt/prompt';
import { secretsIn } from '../../prompt/secrets';
import { locate, parsePrompt } from '../../prompt/sentences';
import { overlap } from './findings';
import { maskedText, paragraphsOf } from './paragraphs';
import { answerOf, type Reviewer } from './review';
import { rewriteMessages } from './rewrite-prompt';

/** The new text of the finding's file, in which a model has rewritten that sentence and no other. */
export async function rewriteSentence(
  files: readonly PromptFile[],
  context: LintContext,
  finding: Finding,
  reviewer: Reviewer,
): Promise<string> {
  const { file, text } = files.find((one) => one.file === finding.file) ?? { file: '', text: '' };
  const lines = text.split('\n');
  const offsetOf = (line: number, column: number) =>
    lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
  const sentences = parsePrompt(files).sentences.filter((one) => overlap(locate(one), finding));
  const start = Math.min(offsetOf(finding.line, finding.column), sentences[0]?.start ?? Infinity);
  const end = Math.max(offsetOf(finding.endLine, finding.endColumn), sentences.at(-1)?.end ?? 0);
  if (secretsIn(text).some((secret) => secret.start < end && start < secret.end))
    throw new SetupError('This sentence holds a secret, which no model is sent. Remove it first.');

  const paragraphs = paragraphsOf(files).map((paragraph) => paragraph.text);
  const request = {
    prompt: paragraphs.join('\n\n'),
    passage: maskedText({ file, text }).slice(start, end),
    problem: `${finding.rule}: ${finding.message}`,
  };
  const answer = await answerOf(reviewer, rewriteMessages(request, context));
  const rewrite = child(answer, 'rewrite');
  if (typeof rewrite !== 'string' || rewrite.trim() === request.passage)
    throw new SetupError(
      `${reviewer.name} gave no rewrite. It said: ${excerpt(asText(answer)) || 'nothing'}`,
    );
  return text.slice(0, start) + rewrite.trim() + text.slice(end);
}
