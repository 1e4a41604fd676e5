import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { Traffic } from '../../../src/models/traffic';
import { SAMPLE_RATE } from '../../../src/runner/voice/audio/wav';
import { openChannel } from '../../../src/runner/voice/open';
import { voiceSchema } from '../../../src/suite/schema/voice';
import { workspace } from '../../support/workspace';

export const NEVER = new AbortController().signal;

/** Opens the channel of a suite whose `voice` key holds `settings`. */
export function open(settings, options = {}) {
  return openChannel(voiceSchema.parse(settings), {
    suiteDir: options.suiteDir ?? workspace(),
    overrides: {},
    keys: () => undefined,
    timeoutSeconds: 30,
    signal: NEVER,
    notify() {},
    traffic: new Traffic(),
    ...options,
  });
}

export function utterance(text, more = {}) {
  return { text, by: 'user', rate: 1, noise: 0, seed: 'seed', recognise: true, ...more };
}

export function tone(hertz, seconds = 0.25, rate = SAMPLE_RATE) {
  return new Float64Array(seconds * rate).map(
    (_, at) => 0.5 * Math.sin((2 * Math.PI * hertz * at) / rate),
  );
}

/** A real server on loopback that lasts for one test. Gives its origin. */
export async function serve(answer) {
  const server = createServer(answer);
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => new Promise((closed) => server.close(() => closed()).closeAllConnections()));
  return `http://127.0.0.1:${server.address().port}`;
}
