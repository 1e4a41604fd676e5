// Takes the arguments that @vscode/test-electron gives desktop VS Code, and runs the same
// extension tests in code-server.
import { parseArgs } from 'node:util';
import { startWindow } from './window';

const MAX_MS = 5 * 60_000;
const WORKBENCH_CHATTER =
  /connection token|Creating a socket|builtin extensions|reconnection-grace|Service Worker/i;

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({ strict: false });
  const editor = await startWindow();
  // The workbench reports through these two functions when it finds them on its page.
  await editor.page.exposeFunction('codeAutomationLog', (_level: string, parts: unknown[]) => {
    if (!WORKBENCH_CHATTER.test(String(parts[0]))) console.log(...parts);
  });
  const exited = new Promise<number>((exit) => {
    void editor.page.exposeFunction('codeAutomationExit', exit);
    editor.page.on('crash', () => exit(1));
    setTimeout(exit, MAX_MS, 124);
  });
  const paths = ['extensionDevelopmentPath', 'extensionTestsPath'];
  await editor.open(
    String(positionals[0]),
    paths.map((name) => [name, editor.remote(String(values[name]))]),
  );
  return exited.finally(editor.close);
}

main().then(process.exit);
