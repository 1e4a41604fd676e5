import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { ROOT } from '../support/workspace';
import { PAGES, textOf } from './manual';

const prose = (page) => textOf(page).replace(/^```.*?^```/gms, '');
const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
const linksOf = (page) =>
  [
    ...prose(page)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g),
  ].map(([, path, anchor]) => ({
    target: path ? posix.join(posix.dirname(page), path) : page,
    anchor,
  }));

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const isDead = ({ target, anchor }) =>
    !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  expect(linksOf(page).filter(isDead)).toEqual([]);
});

test('the README leads to every page of the manual', () => {
  const linked = [manifest.vsce.readmePath, ...linksOf('README.md').map(({ target }) => target)];
  expect(PAGES.filter((page) => page.startsWith('docs/') && !linked.includes(page))).toEqual([]);
});

test("the walkthrough's buttons are commands, and its pages are there", () => {
  const { commands, walkthroughs } = manifest.contributes;
  for (const { description, media } of walkthroughs[0].steps) {
    const named = description.match(/(?<=command:)[\w.]+/g);
    expect(commands.map(({ command }) => command)).toEqual(expect.arrayContaining(named));
    expect(PAGES).toContain(media.markdown);
  }
});
