import { memoize } from '../../base/data/memoize';
import type { Gradable } from '../../grading/grade';
import type { Policy } from '../../grading/questions/entitlement';
import { holdsQuote } from '../../grading/questions/record';
import { linkToPrompt } from '../../prompt/link';
import { isProse, locate, parsePrompt, textOf } from '../../prompt/sentences';
import { lacksPrompt } from '../../suite/programs';
import type { LoadedSuite } from '../../suite/suite';
import { assembleAll, promptOf } from '../../suite/team';

/** A suite's prompt, as what logs are held to and traced back to. */
export const policyOf = memoize((suite: LoadedSuite): Policy & Pick<Gradable, 'link'> => {
  // The part that is missing may allow what the rest seems to forbid.
  const prompt = lacksPrompt(suite) ? [] : suite.prompt;
  const links = new Map<string, ReturnType<NonNullable<Gradable['link']>>>();
  return {
    text: assembleAll({ ...suite, prompt }, { ...suite.values, builtIn: {} }).prompt.text,
    sentenceWith(quote) {
      const sentences = parsePrompt(prompt).sentences.filter(isProse);
      const found =
        sentences.find((one) => holdsQuote(textOf(one), quote)) ??
        sentences.find((one) => holdsQuote(quote, textOf(one)));
      if (!found) return undefined;
      const { file, line } = locate(found);
      return { quote: textOf(found), file, line };
    },
    link(kind, tool, agent) {
      if (prompt.length === 0) return undefined;
      const key = `${kind} ${tool} ${agent}`;
      if (!links.has(key)) {
        const { files, context } = promptOf(suite, agent);
        const { location, relation, quote } = linkToPrompt(files, context, kind, tool);
        links.set(key, { ...location, relation, quote });
      }
      return links.get(key);
    },
  };
});
