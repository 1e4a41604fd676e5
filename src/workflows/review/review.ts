import { asText, child, isList, type Json } from '../../base/data/json';
import { SetupError } from '../../base/text/setup-error';
import { excerpt, sentence } from '../../base/text/wording';
import { reasonIn } from '../../grading/questions/record';
import type { Access } from '../../models/access';
import type { ChatMessage, ChatModel } from '../../models/chat-model';
import { connect } from '../../models/connect';
import type { Endpoint } from '../../models/endpoints';
import { jsonIn } from '../../models/json-reply';
import type { LintContext } from '../../prompt/context';
import { findQuote } from '../../prompt/find-quote';
import type { PromptFile } from '../../prompt/prompt';
import { type Paragraph, paragraphsOf } from './paragraphs';
import { agentOf, reviewMessages, type Shown } from './prompt';

export interface Reviewer {
  name: string;
  model: ChatModel;
  signal: AbortSignal;
}

export async function reviewerAt(endpoint: Endpoint, access: Access): Promise<Reviewer> {
  return { name: endpoint.name, model: await connect(endpoint, access), signal: access.signal };
}

export interface Quote {
  file: string;
  line: number;
  text: string;
  /** The key of the paragraph that holds it, and how many lines down in that it starts. */
  paragraph: string;
  down: number;
}

/** What a model says of some words of the prompt, which code has found there. */
export interface Remark {
  rule: string;
  message: string;
  quote: Quote;
  against?: Quote;
  tool?: string;
}

export interface Review {
  remarks: Remark[];
  /** By its key, each paragraph that has been read, with the model's note on it if it gave one. */
  gists: Record<string, string>;
  /** The model's findings that were left out, since the prompt does not hold their quote. */
  unquoted: number;
}

/**
 * Asks a model what is unsafe. Given an `earlier` review, it asks only about the paragraphs that
 * have changed since, and the rest of the prompt goes along as that review's notes.
 */
export async function reviewPrompt(
  files: readonly PromptFile[],
  context: LintContext,
  reviewer: Reviewer,
  earlier?: Review,
): Promise<Review> {
  const paragraphs = paragraphsOf(files, JSON.stringify([reviewer.name, agentOf(context)]));
  const { gists = {}, remarks = [] } = earlier ?? {};
  const byKey = new Map(paragraphs.map((paragraph) => [paragraph.key, paragraph]));
  const isEdited = paragraphs.some(({ key }) => gists[key] === undefined);
  // Any edit may have added the missing rule, or settled one side of a contradiction.
  const isOutdated = (remark: Remark) =>
    (isEdited && remark.rule === 'unguarded-tool') || keysOf(remark).some((key) => !byKey.has(key));
  const reopened = new Set(remarks.filter(isOutdated).flatMap(keysOf));
  const isDue = (key: string) => gists[key] === undefined || reopened.has(key);
  const due = paragraphs.filter(({ key }) => isDue(key));

  const full = new Set(due.flatMap((paragraph) => [paragraph, ...paragraph.context]));
  const show = (paragraph: Paragraph): Shown => {
    const { id, key, text } = paragraph;
    if (gists[key] && !full.has(paragraph)) return { paragraph: id, gist: gists[key] };
    return { paragraph: id, ...(earlier && isDue(key) && { review: true }), text };
  };
  const ask = () =>
    answerOf(reviewer, reviewMessages(paragraphs.map(show), context, earlier !== undefined));
  let answer = due.length > 0 ? await ask() : [];
  const need = child(answer, 'need');
  const needed = paragraphs.filter(
    (paragraph) => isList(need) && need.map(Number).includes(paragraph.id) && !full.has(paragraph),
  );
  for (const paragraph of needed) full.add(paragraph);
  if (needed.length > 0) answer = await ask();

  const claimed = child(answer, 'findings') ?? answer;
  if (!isList(claimed))
    throw new SetupError(
      `${reviewer.name} gave no list of findings. It said: ${excerpt(asText(answer)) || 'nothing'}`,
    );
  const quoted = claimed.flatMap((entry) => remarkOf(entry, paragraphs, reviewer.name) ?? []);
  const moved = (quote: Quote) => ({
    ...quote,
    line: (byKey.get(quote.paragraph)?.line ?? 1) + quote.down,
  });
  const kept = remarks
    .filter((remark) => !isOutdated(remark) && !keysOf(remark).every(isDue))
    .map((remark) => ({
      ...remark,
      quote: moved(remark.quote),
      against: remark.against && moved(remark.against),
    }));
  const gistOf = ({ id }: Paragraph) => excerpt(textAt(child(answer, 'gists'), String(id)));
  return {
    remarks: [...kept, ...quoted.filter((remark) => keysOf(remark).some(isDue))],
    gists: Object.fromEntries(paragraphs.map((one) => [one.key, gists[one.key] ?? gistOf(one)])),
    unquoted: claimed.length - quoted.length,
  };
}

/** The JSON in the model's reply, or else the reply's text. */
export async function answerOf(
  { model, signal }: Reviewer,
  messages: readonly ChatMessage[],
): Promise<Json> {
  const { text } = await model.complete({ messages, tools: [] }, { signal });
  return jsonIn(text) ?? text;
}

/** The keys of the paragraphs that a remark quotes. */
const keysOf = ({ quote, against = quote }: Remark) => [quote.paragraph, against.paragraph];
const textAt = (value: Json | undefined, key: string) => asText(child(value, key) ?? '');

function remarkOf(entry: Json, paragraphs: readonly Paragraph[], name: string): Remark | undefined {
  const rule = textAt(entry, 'rule');
  const quote = quoteOf(entry, paragraphs);
  const against =
    rule === 'contradiction' ? quoteOf(child(entry, 'against'), paragraphs) : undefined;
  if (!quote || (rule === 'contradiction' && !against)) return undefined;
  const reason = sentence(reasonIn(entry) || 'It gave no reason');
  const message = `A model (${name}) finds: ${reason}`;
  return { rule, message, quote, against, tool: textAt(entry, 'tool') };
}

/** The same words may be safe under one heading and unsafe under another, so the named paragraph comes first. */
function quoteOf(entry: Json | undefined, paragraphs: readonly Paragraph[]): Quote | undefined {
  const text = typeof entry === 'string' ? entry : textAt(entry, 'quote');
  const named = paragraphs[Number(textAt(entry, 'paragraph')) - 1];
  for (const { file, line, key, text: written } of named ? [named, ...paragraphs] : paragraphs) {
    const { at } = findQuote([{ file, text: written }], text) ?? {};
    if (at) return { file, text, line: line + at.line - 1, paragraph: key, down: at.line - 1 };
  }
  return undefined;
}
