import { asText, child, isList } from '../data/json';
import type { LintContext } from '../lint/context';
import { withoutSecrets } from '../lint/without-secrets';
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
