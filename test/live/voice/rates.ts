import { mentions } from '../../../src/base/words/mentions';
import { holdsSound, soundOf, spokenWords, wordErrors } from '../../../src/base/words/spoken';
import { mishear } from '../../../src/runner/voice/simulated';

const SIMULATED_SEEDS = 200;

/** The groups whose error rates are printed. */
export const GROUPS = {
  all: () => true,
  'noise 0': ({ noise }) => noise === 0,
  'noise 0.25': ({ noise, rate }) => noise === 0.25 && rate === 1,
  'noise 0.5': ({ noise }) => noise === 0.5,
  'noise 0.75': ({ noise }) => noise === 0.75,
  'noise 0.25, rate 1.4': ({ rate }) => rate > 1,
  ...Object.fromEntries(
    ['id', 'email', 'name', 'number', 'address', 'spelt', 'plain'].map((name) => [
      name,
      ({ kind }) => kind === name,
    ]),
  ),
};

/** The word error rate and the critical-field error rate of utterances with what was `heard`. */
export function ratesOf(carried) {
  const counts = carried.map(({ text, heard }) => wordErrors(text, heard));
  const sum = (key) => counts.reduce((total, count) => total + count[key], 0);
  const fields = carried.filter(({ value }) => value);
  const wrong = fields.filter(
    ({ heard, value }) =>
      !mentions(heard, value) && !holdsSound(spokenWords(heard), soundOf(value)),
  ).length;
  const words = sum('words');
  return {
    words,
    wer: sum('errors') / words,
    fields: fields.length,
    wrong,
    fer: wrong / fields.length,
  };
}

/** Each utterance many times, since one pass of the simulated channel says little about its rates. */
export function simulate(utterances, chances = undefined, seeds = SIMULATED_SEEDS) {
  return utterances.flatMap((one) =>
    Array.from({ length: seeds }, (_, at) => ({
      ...one,
      heard: mishear({ ...one, seed: `${one.seed}/${at}` }, chances),
    })),
  );
}

export function tableOf(real, simulated) {
  const percent = (share) => (Number.isNaN(share) ? '–' : `${(100 * share).toFixed(1)}%`);
  const rows = Object.entries(GROUPS).map(([name, isIn]) => {
    const [a, b] = [real, simulated].map((carried) => ratesOf(carried.filter(isIn)));
    const fields = a.fields ? `${percent(a.fer)} (${a.wrong} of ${a.fields})` : '–';
    return [name, a.words, percent(a.wer), percent(b.wer), fields, percent(b.fer)].join(' | ');
  });
  return ['group | words | WER | simulated | fields wrong | simulated', ...rows].join('\n');
}
