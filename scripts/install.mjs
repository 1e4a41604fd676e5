// Installs the dependencies unless they are there already, so that any script works in a new clone.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changed = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm writes this copy of the lock file at the end of each install.
if (changed('node_modules/.package-lock.json') < changed('package-lock.json') - 5000) {
  execSync('npm ci --include=dev', { stdio: 'inherit' });
}
