import { basename } from 'node:path';
import { SetupError } from '../../base/text/setup-error';
import { isCode } from '../../prompt/in-file';

/** A framework makes its tools' schemas as it runs, so only it can say what the model is sent. */
export function refuseCode(path: string): void {
  if (isCode(path))
    throw new SetupError(
      `Tool definitions are read from JSON or YAML, and ${basename(path)} is code. Have it write them to a file, as the manual's quick start shows.`,
    );
}
