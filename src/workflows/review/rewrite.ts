import { asText, child } from '../../base/data/json';
import type { Finding } from '../../base/text/finding';
import { SetupError } from '../../base/text/setup-error';
import { excerpt } from '../../base/text/wording';
import type { LintContext } from '../../prompt/context';
import { spliced, tagsWithin } from '../../prompt/edit';
import { nameOf, type PromptFile } from '../../prompt/prompt';
import { secretsIn } from '../../prompt/secrets';
import { sentencesAt } from '../../prompt/sentences';
import { maskedText, paragraphsOf } from './paragraphs';
import { answerOf, type Reviewer } from './review';
import { rewriteMessages } from './rewrite-prompt';

/** The prompt, in which a model has rewritten that sentence and no other. */
export async function rewriteSentence(
  files: readonly PromptFile[],
  context: LintContext,
  finding: Finding,
  reviewer: Reviewer,
): Promise<PromptFile[]> {
  const touched = sentencesAt(files, finding);
  const { source, start = 0 } = touched[0] ?? {};
  const { end = 0 } = touched.findLast((one) => one.source === source) ?? {};
  if (!source) throw new SetupError('The sentence is no longer in the prompt.');
  const { text } = source;
  if (secretsIn(text).some((secret) => secret.start < end && start < secret.end))
    throw new SetupError('This sentence holds a secret, which no model is sent. Remove it first.');
  if (tagsWithin(source, { start, end }))
    throw new SetupError('This sentence holds a tag of its template, so rewrite it by hand.');

  const paragraphs = paragraphsOf(files).map((paragraph) => paragraph.text);
  const request = {
    prompt: paragraphs.join('\n\n'),
    passage: maskedText(source).slice(start, end),
    problem: `${finding.rule}: ${finding.message}`,
  };
  const answer = await answerOf(reviewer, rewriteMessages(request, context));
  const rewrite = child(answer, 'rewrite');
  if (typeof rewrite !== 'string' || rewrite.trim() === request.passage)
    throw new SetupError(
      `${reviewer.name} gave no rewrite. It said: ${excerpt(asText(answer)) || 'nothing'}`,
    );
  return files.map((one) =>
    nameOf(one) === nameOf(source) ? spliced(one, { start, end }, rewrite.trim()) : one,
  );
}
