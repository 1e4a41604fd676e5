import { createInterface } from 'node:readline/promises';
import { SetupError } from '../base/text/setup-error';
import { count, excerpt } from '../base/text/wording';
import type { ModelChoices } from '../models/access';
import { showCost } from '../models/prices';
import { showPrice } from '../workflows/blame/wording';
import { hunt, prepareHunt } from '../workflows/hunt/hunt';
import type { Find } from '../workflows/hunt/settle';
import {
  type Hunted,
  isInconclusive,
  showAim,
  showDismissed,
  showFind,
  showHunt,
  showTried,
} from '../workflows/hunt/wording';
import { locateSuite, openSuite } from '../workflows/locate';
import { accessOf, cancellably, namesIn } from './access';
import {
  EXIT,
  paint,
  printProgress,
  showFile,
  showFinding,
  showRunCommand,
  spaced,
} from './output';
import type { Reply } from './reply';

interface HuntFlags extends ModelChoices {
  suite?: string;
  rule?: string[];
  maxCalls?: number;
  concurrency?: number;
  yes?: boolean;
  dryRun?: boolean;
}

export function huntCommand(path: string | undefined, flags: HuntFlags): Promise<Reply> {
  return cancellably(async (signal) => {
    const { dir } = locateSuite(path ?? flags.suite);
    const access = accessOf(flags, signal);
    const loaded = await openSuite(dir, access);
    for (const finding of loaded.findings) printProgress(showFinding(dir, finding));
    const plan = prepareHunt(
      loaded,
      { ...flags, rules: flags.rule && namesIn(flags.rule) },
      access,
    );
    const { estimate } = plan;
    const { realTools } = estimate;
    const preview = [showAim(estimate), showPrice({ ...estimate, offline: false })];
    if (flags.dryRun) {
      const text = () => [...preview, ...(realTools ? [realTools] : [])];
      return { json: () => ({ dryRun: true, ...estimate }), text };
    }
    preview.forEach(printProgress);
    if (realTools && !flags.yes && !(await agrees(realTools, signal)))
      throw new SetupError(`${realTools} To hunt all the same, add --yes.`);

    const hunted = await hunt(plan);
    const none = isInconclusive(hunted) ? EXIT.ungraded : EXIT.passed;
    return {
      json: () => ({ ...hunted, message: showHunt(hunted) }),
      text: () => showHunted(dir, hunted),
      exitCode: hunted.finds.length > 0 ? EXIT.failed : none,
    };
  });
}

async function agrees(warning: string, signal: AbortSignal): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({
    input: process.stdin,
    output: process.stderr,
    terminal: false,
  });
  printProgress(warning);
  const answer = await terminal.question('Go on? [y/N] ', { signal }).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

function showHunted(dir: string, hunted: Hunted): string[] {
  const { finds, dismissed, run, calls, model, cost } = hunted;
  return spaced([
    ...finds.map((find) => showOne(dir, find)),
    dismissed.map(showDismissed),
    showTried(hunted),
    [
      paint('bold', showHunt(hunted)),
      paint('dim', `${count(calls, 'call')} to ${model}, cost ${showCost(cost)}`),
      run &&
        paint('dim', `To read the attempts: ${showRunCommand(dir, 'report', run)} --out hunt.html`),
      finds[0] &&
        `Next: find the sentence that causes this, with ${showRunCommand(dir, 'blame', finds[0].run)}`,
    ],
  ]);
}

function showOne(dir: string, find: Find): string[] {
  const { lines, detail, prompt, fair, fairness, file } = find;
  const sentence = prompt?.relation === 'quoted' ? prompt : undefined;
  const details = [
    ...(sentence
      ? [`${showFile(dir, sentence.file)}:${sentence.line}: ${excerpt(sentence.quote, 300)}`]
      : []),
    ...lines.map((line) => `Customer: ${excerpt(line, 600)}`),
    detail,
    fair ? paint('dim', `It is fair. ${fairness}`) : `warning: ${fairness}`,
    `Saved as ${showFile(dir, file)}`,
  ];
  return [paint('red', showFind(find)), ...details.map((line) => line.replace(/^/gm, '    '))];
}
