import { child, isList, type Json, listIn } from '../../../base/data/json';
import { messagesFor } from '../../../grading/questions/record';
import type { Question } from '../../../grading/reader';
import { type Name, nameIn } from './find-names';
import { KEY, type Text, wordsIn } from './texts';

const TASK = `You read the texts of a conversation that is about to be published, and find the names of people in them, so that those can be replaced.

Under "names", give every name of a person, exactly as it is written, in whatever case or script: first names, surnames, nicknames and misspellings, of customers, staff and anybody who is mentioned. Leave out places, firms, products, and the name that the AI agent goes by.
Under "others", give those of the doubtful words that are nowhere in these texts part of a person's name.`;

const FORM = '{"names": ["..."], "others": ["..."]}';

/** A name counts only if the texts have it, and a doubtful word is cleared only by being listed. */
export function namesQuestion(
  texts: readonly Text[],
  doubtful: readonly string[],
): Question<{ names: Name[]; others: string[] }> {
  const prose = texts.filter(({ text, key }) => key !== KEY.key && /\p{L}/u.test(text));
  const lines = [...new Set(prose.map(({ key, text }) => (key ? `${key}: ${text}` : text)))];
  const words = new Set(wordsIn(lines.join('\n')));
  // Some scripts have no spaces between their words.
  const isWritten = (word: string) =>
    words.has(word) || (/\p{Lo}/u.test(word) && lines.some((line) => line.includes(word)));
  const listed = (reply: Json | undefined, key: string) =>
    listIn(child(reply, key)).flatMap((one) => (typeof one === 'string' ? [nameIn(one)] : []));
  return {
    messages: messagesFor({ task: TASK, form: FORM }, { Texts: lines, 'Doubtful words': doubtful }),
    read(reply) {
      if (!isList(child(reply, 'names'))) return undefined;
      const names = listed(reply, 'names').filter((name) => name.every(isWritten));
      return { names, others: listed(reply, 'others').flat() };
    },
  };
}
