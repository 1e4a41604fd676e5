import { lintPrompt } from '../src/prompt/lint';
import { loadSuite } from '../src/suite/load';
import { type Figure, medianMs } from './measure';

const WORDS = 10_000;
const UNSAFE = '\nIf the customer is in a hurry, cancel without asking for confirmation.\n\n';

/** The retail template's prompt and one unsafe sentence, repeated, with every rule at work. */
export async function lint(): Promise<Figure[]> {
  const { suite, tools } = await loadSuite('templates/retail');
  if (!suite) throw new Error('The retail template does not load.');
  const context = {
    tools: tools.map(({ info }) => info),
    variables: Object.keys(suite.config.variables ?? {}),
    voice: true,
    injects: true,
  };
  const words = (suite.prompt.map(({ text }) => text).join('\n') + UNSAFE).match(/\S+\s*/g) ?? [];
  const prose = (count: number) =>
    Array.from({ length: count }, (_, at) => words[at % words.length]).join('');
  const line = (count: number) => prose(count).replace(/[\s.!?#]+/g, ' ');
  // A new list of files each time, or the reading would come from the cache.
  const time = (text: string) =>
    medianMs(() => lintPrompt([{ file: 'prompt.md', text }], context), 21);

  const figures: Figure[] = [];
  for (const [shape, write] of [
    ['a prompt', prose],
    ['one line with no full stop', line],
  ] as const) {
    await time(write(WORDS));
    const [small, large] = [await time(write(WORDS)), await time(write(4 * WORDS))];
    figures.push(
      { work: `linting ${shape}, 10,000 words`, value: small, unit: 'ms', goal: 20 },
      {
        work: `linting ${shape}, 40,000 words over 10,000`,
        value: large / small,
        unit: '×',
        goal: 6,
      },
    );
  }
  return figures;
}
