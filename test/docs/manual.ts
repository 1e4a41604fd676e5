import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/workspace';

const pagesIn = (folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${folder}/${name}`);

export const PAGES = ['README.md', ...pagesIn('docs'), ...pagesIn('media/walkthrough')];

export const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

/** The manual's code blocks in one language. */
export function examplesIn(language) {
  return PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/^```(\w+)\n(.*?)^```/gms)]
      .filter((block) => block[1] === language)
      .map(({ 2: code, index, input }) => ({
        page,
        code,
        place: `${page}:${input.slice(0, index).split('\n').length}`,
      })),
  );
}
