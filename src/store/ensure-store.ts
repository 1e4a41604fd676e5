import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { storeOf } from './paths';

/** Makes the suite's `.rehearse/`, which ignores itself in git. */
export function ensureStore(suiteDir: string): void {
  mkdirSync(storeOf(suiteDir), { recursive: true });
  const ignore = join(storeOf(suiteDir), '.gitignore');
  if (!existsSync(ignore)) writeFileSync(ignore, '*\n');
}
