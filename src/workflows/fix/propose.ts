import { fingerprint } from '../../base/data/fingerprint';
import { asText, child, isList } from '../../base/data/json';
import { findQuote } from '../../base/text/quote';
import { SetupError } from '../../base/text/setup-error';
import { excerpt, sentence } from '../../base/text/wording';
import { standingAmong } from '../../events/blame';
import type { Proposal } from '../../events/events';
import { connect } from '../../models/connect';
import { chooseReviewer } from '../../models/endpoints';
import { jsonIn } from '../../models/json-reply';
import { withoutSecrets } from '../../prompt/without-secrets';
import { readBlames } from '../../store/blames';
import { withEdits } from './edits';
import { fixMessages } from './prompt';
import type { FixTest } from './testing';

/** Asks a model for an edit that would prevent a failure. It is told any cause that has been measured. */
export async function propose({ plan, original, access, traffic }: FixTest): Promise<Proposal> {
  const { dir, suite } = plan;
  const { header, episode, summary } = original;
  const { overrides, signal } = access;
  if (summary.outcome.verdict !== 'failed')
    throw new SetupError(`${episode.id} did not fail, so there is nothing to fix.`);
  const endpoint = chooseReviewer(suite.config.models, overrides, 'A fix');
  const model = await connect(endpoint, access, suite.config.limits.timeout, traffic);
  const files = withoutSecrets(suite.prompt);
  const blames = (await readBlames(dir)).filter(
    (one) => one.run === header.id && one.episode === episode.id,
  );
  const { causes = [] } = standingAmong(blames)[0] ?? {};
  const fileWith = (words: string) =>
    files.find(({ file, text }) => findQuote(file, text, words))?.file;
  const stillThere = causes.filter(({ text }) => fileWith(text));
  const messages = fixMessages(files, original, stillThere);
  const { text } = await model.complete({ messages, tools: [] }, { signal });

  const answer = jsonIn(text);
  const given = child(answer, 'edits');
  const useless = (why: string) =>
    new SetupError(`${endpoint.name} ${why} It said: ${excerpt(text) || 'nothing'}`);
  if (!isList(given)) throw useless('gave no list of edits.');
  const edits = given.map((edit) => {
    const [find = '', replace] = ['find', 'replace'].map((key) => child(edit, key));
    if (typeof find !== 'string' || typeof replace !== 'string')
      throw useless('gave an edit without "find" and "replace".');
    const file = find.trim() ? fileWith(find) : files.at(-1)?.file;
    if (!file) throw useless('would replace words that are not in the prompt.');
    return { file, find, replace };
  });
  const edited = withEdits(suite.prompt, { edits });
  if (edited.every((file, at) => file.text.trim() === suite.prompt[at]?.text.trim()))
    throw useless('would change nothing.');
  return {
    model: endpoint.name,
    task: episode.started.task ?? '',
    result: fingerprint(edited),
    reason: sentence(excerpt(asText(child(answer, 'reason') ?? 'It gave no reason'), 400)),
    edits,
  };
}
