import { asText, child, isList } from '../data/json';
import type { LintContext } from '../lint/context';
import { lintPrompt } from '../lint/lint';
import type { ChatModel } from '../models/chat-model';
import { jsonIn } from '../models/json-reply';
import type { PromptFile } from '../suite/prompt';
import { type Finding, warning } from '../text/finding';
import { findQuote } from '../text/quote';
import { SetupError } from '../text/setup-error';
import { excerpt, sentence } from '../text/wording';
import { reviewMessages } from './prompt';

export interface Review {
  findings: (Finding & { quote: string })[];
  /** The model's findings that were left out, since the prompt does not hold their quote. */
  unquoted: number;
}

/** Asks a model what the rules may have missed. */
export async function reviewPrompt(
  files: readonly PromptFile[],
  context: LintContext,
  reviewer: { name: string; model: ChatModel; signal: AbortSignal },
): Promise<Review> {
  const { name, model, signal } = reviewer;
  const { text } = await model.complete(
    { messages: reviewMessages(withoutSecrets(files), context), tools: [] },
    { signal },
  );
  const answer = jsonIn(text);
  const claimed = child(answer, 'findings') ?? answer;
  if (!isList(claimed))
    throw new SetupError(
      `${name} gave no list of findings. It said: ${excerpt(text) || 'nothing'}`,
    );

  const findings = claimed.flatMap((entry) => {
    const quote = asText(child(entry, 'quote') ?? '');
    const [at] = files.flatMap(({ file, text: written }) => findQuote(file, written, quote) ?? []);
    const reason = sentence(excerpt(asText(child(entry, 'reason') ?? 'It gave no reason'), 400));
    return at
      ? [{ ...warning(at, 'model-review', `A model (${name}) finds: ${reason}`), quote }]
      : [];
  });
  return { findings, unquoted: claimed.length - findings.length };
}

/** A key in the prompt is none of the reviewer's business. */
function withoutSecrets(files: readonly PromptFile[]): PromptFile[] {
  const unsilenced = files.map(({ file, text }) => ({
    file,
    text: text.replaceAll('rehearse-ignore', ' '.repeat(15)),
  }));
  const secrets = lintPrompt(unsilenced, {}).filter(({ rule }) => rule === 'secret');
  return files.map(({ file, text }) => {
    const lines = text.split('\n');
    for (const { line, column, endLine, endColumn } of secrets
      .filter((secret) => secret.file === file)
      .reverse()) {
      const kept = `${lines[line - 1]?.slice(0, column - 1)}[secret]${lines[endLine - 1]?.slice(endColumn - 1)}`;
      lines.splice(line - 1, endLine - line + 1, kept);
    }
    return { file, text: lines.join('\n') };
  });
}
