import { REMEDIES } from '../../src/cli/access';

/** No keys and no flags, so a suite is played on the models that it names. */
export function plainAccess(signal = new AbortController().signal) {
  return { overrides: {}, keys: () => undefined, remedies: REMEDIES, signal };
}
