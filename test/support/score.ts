import { resolve } from 'node:path';
import { programAccess } from '../../src/models/access';
import { withScoring } from '../../src/workflows/score/prepare';
import { score } from '../../src/workflows/score/score';

/** Scores a file in this process, with no reader, and stores the run in `dir`. */
export function scoreIn(dir, file, request = {}) {
  const access = programAccess({}, {});
  return withScoring([resolve(dir, file)], request, access, (scoring) =>
    score({ ...scoring, dir }, access),
  );
}
