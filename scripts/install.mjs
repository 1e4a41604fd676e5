// Installs the dependencies unless they are there already, so that any script works in a new clone.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const read = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {});
const { packages } = read('package-lock.json');
const isCurrent = (name) =>
  read(`node_modules/${name}/package.json`).version === packages[`node_modules/${name}`].version;

const { dependencies, devDependencies } = packages[''];
if (!Object.keys({ ...dependencies, ...devDependencies }).every(isCurrent)) {
  // "prepare" would call this script again, and "npm install -g" passes its flag on to what it runs.
  execSync('npm ci --include=dev --ignore-scripts --global=false', { stdio: 'inherit' });
}
