import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { open } from '../runner/voice/support';
import { CACHE } from './server/cache';
import { ratesOf, simulate, tableOf } from './voice/rates';
import { ensureVoicePrograms, ensureWhisperModel } from './voice/setup';
import { HALVES } from './voice/utterances';

// This prints the error rates of real and simulated speech. It recognises 120 utterances, so it runs only if asked.
test.runIf(process.env.MEASURE_VOICE).each(Object.keys(HALVES))(
  'the simulated channel errs about as often as real speech does on the %s half',
  async (half) => {
    for (const [name, value] of Object.entries(await ensureVoicePrograms()))
      vi.stubEnv(name, value);
    const channel = await open(
      { backend: 'local', recognition_model: await ensureWhisperModel('base') },
      { suiteDir: join(CACHE, 'measurement'), timeoutSeconds: 900 },
    );
    const { signal } = new AbortController();
    const real = await Promise.all(
      HALVES[half].map(async (one) => ({ ...one, ...(await channel.carry(one, signal)) })),
    );
    const simulated = simulate(HALVES[half]);
    console.log(`The ${half} half, ${channel.detail}\n${tableOf(real, simulated)}`);
    for (const rate of ['wer', 'fer']) {
      const ratio = ratesOf(simulated)[rate] / ratesOf(real)[rate];
      expect(Math.max(ratio, 1 / ratio)).toBeLessThan(2);
    }
  },
  4 * 60 * 60_000,
);
