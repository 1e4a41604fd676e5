import { fingerprint } from '../../base/data/fingerprint';
import { child, isList, type Json } from '../../base/data/json';
import { SetupError } from '../../base/text/setup-error';
import { excerpt, sentence } from '../../base/text/wording';
import { blamesOf } from '../../events/blame';
import type { Proposal } from '../../events/events';
import type { Objection } from '../../formats/panel-messages';
import { reasonIn } from '../../grading/questions/record';
import { jsonIn } from '../../models/json-reply';
import { findQuote } from '../../prompt/find-quote';
import { findPlaceholders } from '../../prompt/placeholders';
import { contentsOf, isRendered, nameOf, type PromptFile } from '../../prompt/prompt';
import { MASK, textWithoutSecrets } from '../../prompt/secrets';
import { underPrompt } from '../../runner/scenario';
import { readBlames } from '../../store/notes';
import { sentenceOf } from '../../suite/load-rules';
import { promptAtFault } from '../replay/failure';
import { withEdits } from './edits';
import { ask, type FixTest } from './fix';
import { fixMessages } from './prompt';

/** Asks a model for an edit that would prevent a failure, or else why the test is wrong. It is told any cause that has been measured. */
export async function propose(
  test: FixTest,
): Promise<
  { proposal: Proposal; objection?: undefined } | { proposal?: undefined; objection: Objection }
> {
  const { dir, suite } = test.plan;
  const { header, episode, summary } = test.original;
  if (summary.outcome.verdict !== 'failed')
    throw new SetupError(`${episode.id} did not fail, so there is nothing to fix.`);
  const { files: sent } = promptAtFault(test.original, test.failing.scenario);
  // A key in the prompt is none of the business of a model that only reads the prompt.
  const files = contentsOf(sent).map(({ file, text }) => ({
    file,
    text: textWithoutSecrets(text),
  }));
  const { causes = [] } = blamesOf(await readBlames(dir), header, summary.digest)[0] ?? {};
  const fileWith = (words: string) => findQuote(files, words)?.prompt.file;
  const stillThere = causes.filter(({ text }) => fileWith(text));
  const { model, text } = await ask(
    test,
    fixMessages(test.failing.scenario, test.original, stillThere),
  );

  const answer = jsonIn(text);
  const given = child(answer, 'edits');
  const useless = (why: string) =>
    new SetupError(`${model} ${why} It said: ${excerpt(text) || 'nothing'}`);
  const why = reasonIn(answer);
  const reason = sentence(why || 'It gave no reason');
  if (child(answer, 'test_is_wrong') === true) {
    if (!why) throw useless('holds the test to be wrong, but gave no reason.');
    return { objection: { model, reason, ...accusedIn(test, child(answer, 'rule')) } };
  }
  if (!isList(given)) throw useless('gave no list of edits.');
  const edits = given.flatMap((edit) => {
    const [find = '', replace] = ['find', 'replace'].map((key) => child(edit, key));
    if (typeof find !== 'string' || typeof replace !== 'string')
      throw useless('gave an edit without "find" and "replace".');
    const file = find.trim() ? fileWith(find) : files.at(-1)?.file;
    if (!file) throw useless('would replace words that are not in the prompt.');
    const madeUp = [
      MASK,
      ...findPlaceholders(replace).flatMap(({ kind, start, end }) =>
        kind === 'double' ? replace.slice(start, end) : [],
      ),
    ].find(
      (part) => replace.includes(part) && !suite.prompt.some(({ text }) => text.includes(part)),
    );
    if (madeUp) throw useless(`would write ${madeUp}, which nothing fills in.`);
    // The words may stand in a constant that other agents' prompts have too.
    const placeIn = (own: PromptFile) => JSON.stringify(findQuote([own], find)?.at);
    const place = suite.prompt.filter((own) => nameOf(own) === file).map(placeIn)[0];
    const sharing = suite.prompt.filter((own) => place && placeIn(own) === place).map(nameOf);
    const { line } = findQuote(sent.filter(isRendered), find)?.at ?? {};
    return [...new Set([file, ...sharing])].map((file) => ({
      file,
      find,
      replace,
      ...(line && { line }),
    }));
  });
  const edited = withEdits(suite.prompt, { edits });
  if (edited.every((file, at) => file.text.trim() === suite.prompt[at]?.text.trim()))
    throw useless('would change nothing.');
  const { fault } = underPrompt(test.failing.scenario, edited);
  if (fault) throw useless(`would break the prompt: ${fault.message}`);
  const after = { prompt: edited, rules: suite.rules };
  const unquoted = suite.rules.flatMap(({ id }) =>
    sentenceOf(suite, id) && !sentenceOf(after, id) ? id : [],
  );
  const task = episode.started.task ?? '';
  const result = fingerprint(contentsOf(edited));
  return {
    proposal: { model, task, result, reason, edits, ...(unquoted.length > 0 && { unquoted }) },
  };
}

/** The broken rule that was named, or else the expectation that failed. With no such expectation, it can only be a rule. */
function accusedIn({ plan, failing, original }: FixTest, named: Json | undefined) {
  const { violations, checks } = original.summary.outcome;
  const { task } = failing.scenario;
  const broken = plan.suite.rules.filter(({ id }) => violations.some(({ rule }) => rule === id));
  const { place } =
    checks.find(({ holds, place }) => holds === false && !place.startsWith('keeps.')) ?? {};
  const rule = broken.find(({ id }) => id === named) ?? (place ? undefined : broken[0]);
  const { file, line } = rule?.location ?? task.places[place ?? ''] ?? task.location;
  return { task: task.id, ...(rule ? { rule: rule.id } : { place }), file, line };
}
