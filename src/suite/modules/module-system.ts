import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, posix, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { type Transform, transform } from 'sucrase';
import { sum } from '../../base/data/collections';
import { type Location, locatorFor, startOf } from '../../base/text/finding';
import { messageOf, sentence } from '../../base/text/wording';
import { SuiteFault } from '../../world/fault';
import * as api from '../../world/module-api';
import type { SuiteLoader } from '../loader';

const ENDINGS = [
  '',
  '.ts',
  '.js',
  '.mts',
  '.mjs',
  '.cts',
  '.cjs',
  '.json',
  '/index.ts',
  '/index.js',
];

/** A file could not be read, and the loader has already said so. */
export class Unreadable extends Error {}

/**
 * Runs a user's JS and TS files. Node's own loader would not do: it cannot read TypeScript on
 * every version, sees no unsaved edits, and never forgets a file that has changed.
 */
export class ModuleSystem {
  readonly #modules = new Map<string, { exports: unknown }>();

  constructor(private readonly loader: SuiteLoader) {}

  /** A CommonJS file has no `default`, and then all that it exports counts. */
  defaultExport(file: string): unknown {
    const exported = this.#load(file, startOf(file));
    return (exported as { default?: unknown } | null)?.default ?? exported;
  }

  namedExport(file: string, name: string, namedAt: Location): unknown {
    return Object(this.#load(file, namedAt))[name];
  }

  /** The innermost line of the user's own files in an error's stack. */
  placeOf(thrown: unknown): Location | undefined {
    const frames = thrown instanceof Error ? (thrown.stack?.split('\n') ?? []) : [];
    for (const frame of frames) {
      for (const file of this.#modules.keys()) {
        const [, after] = frame.split(`${resolve(this.loader.dir, file)}:`);
        if (after) return this.#lineOf(file, Number.parseInt(after, 10));
      }
    }
    return undefined;
  }

  /** Where a key is written, going by the text alone. */
  placeOfKey(key: string): Location | undefined {
    const pattern = new RegExp(String.raw`(?<![\w.])${key.replace(/\W/g, '.')}(?=["']?\s*[:(])`);
    for (const file of [...this.#modules.keys()].filter((name) => !name.endsWith('.json'))) {
      const text = this.loader.texts.get(file) ?? '';
      const start = text.search(pattern);
      if (start >= 0) return locatorFor(file, text)(start, start + key.length);
    }
    return undefined;
  }

  #load(file: string, namedAt: Location): unknown {
    const known = this.#modules.get(file);
    if (known) return known.exports;
    const isData = /\.json$/i.test(file);
    const content = isData ? this.loader.data(file, namedAt) : this.loader.text(file, namedAt);
    if (content === undefined) throw new Unreadable();
    const module = { exports: isData ? content : {} };
    this.#modules.set(file, module);
    if (!isData) this.#run(file, String(content), module);
    return module.exports;
  }

  #run(file: string, text: string, module: { exports: unknown }): void {
    const filename = resolve(this.loader.dir, file);
    const scope = {
      module,
      exports: module.exports,
      require: (request: string) => this.#require(request, file),
      __filename: filename,
      __dirname: dirname(filename),
      __importMeta: { url: pathToFileURL(filename).href, filename, dirname: dirname(filename) },
    };
    try {
      const transforms: Transform[] = /ts$/i.test(file) ? ['typescript', 'imports'] : ['imports'];
      // A module's own `require` would hide the one that its imports are turned into.
      const renamed = text.replace(/\b(const|let|var) require\b/, '$1 _require');
      const { code } = transform(renamed, { transforms, disableESTransforms: true });
      // The inner function lets a module declare names such as __dirname for itself.
      const body = `(function () {${code.replaceAll('import.meta', '__importMeta')}\n})();`;
      compileFunction(body, Object.keys(scope), { filename })(...Object.values(scope));
    } catch (thrown) {
      if (thrown instanceof SuiteFault || thrown instanceof Unreadable) throw thrown;
      const { loc } = thrown as { loc?: { line: number } };
      const at = (loc && this.#lineOf(file, loc.line)) ?? this.placeOf(thrown) ?? startOf(file);
      const [cause = ''] = messageOf(thrown).split('\n');
      const plain = cause.includes('await is only valid')
        ? 'A module cannot use await at its top level'
        : cause.replace(/ \(\d+:\d+\)$/, '');
      throw new SuiteFault(at, sentence(`${file} cannot be loaded: ${plain}`), 'module');
    }
  }

  #require(request: string, from: string): unknown {
    if (request === 'rehearse') return api;
    if (!request.startsWith('.')) return createRequire(resolve(this.loader.dir, from))(request);
    const path = posix.join(posix.dirname(from), request);
    // TypeScript's own convention imports `./x.js` to get `./x.ts`.
    const file = [...ENDINGS.map((ending) => path + ending), path.replace(/js$/, 'ts')].find(
      (candidate) =>
        statSync(resolve(this.loader.dir, candidate), { throwIfNoEntry: false })?.isFile(),
    );
    return this.#load(file ?? path, this.placeOf(new Error()) ?? startOf(from));
  }

  #lineOf(file: string, line: number): Location {
    const text = this.loader.texts.get(file) ?? '';
    const lines = text.split('\n');
    const own = lines[line - 1] ?? '';
    const start = sum(lines.slice(0, line - 1), ({ length }) => length + 1);
    return locatorFor(file, text)(start + Math.max(0, own.search(/\S/)), start + own.length);
  }
}
