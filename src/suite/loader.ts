import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Json } from '../base/data/json';
import { type Format, tooLargeForHeap } from '../base/data/memory';
import { cannotRead } from '../base/input-file';
import { decode } from '../base/text/decode';
import { error, type Finding, type Location, startOf, warning } from '../base/text/finding';
import { isSamePath, slashedPath } from '../base/text/paths';
import type { Domain } from '../world/domain';
import type { Listing } from '../world/mcp/listing';
import type { NamedServer } from '../world/mcp/server';
import { isWithin, permissionsOfThread, whyUnreadable } from './bounds';
import { DATA_READERS, formatOf } from './data-files';
import type { Unsaved } from './find';
import type { KnownTasks } from './known-tasks';
import type { Suite } from './suite';
import { parseYaml, unreadableFile, type YamlFile } from './yaml/parse';
import type { YamlValue } from './yaml/value';

const OUTSIDE = 'it is outside the workspace, and the suite is not trusted here';
const SECOND_DOCUMENT =
  'A second document starts here, but this file holds one. Remove the --- above.';

export interface LoadOptions {
  unsaved?: Unsaved;
  /** Whether the suite's JS and TS may be run, its programs started, and its MCP servers contacted. */
  trusted?: boolean;
  /** Ends a module that is stuck while it loads. */
  signal?: AbortSignal;
  /** If given, no file outside these folders is read. */
  folders?: readonly string[];
  /** Kept by the caller between loads, so that a server is not asked for its tools at each one. */
  listings?: Map<string, Listing>;
  /** Kept by the caller between loads, so that only what an edit concerns is read again. */
  memory?: LoadMemory;
}

export type Stamps = Pick<Suite, 'files' | 'fingerprint' | 'textFingerprint'>;

export type Printed = { text: string } | { problem: string };

export class LoadMemory {
  /** What each command gave, so that it is not run at every keystroke. */
  readonly outputs = new Map<string, Printed>();
  /** The last parse of each file of tasks or personas. */
  readonly parsed = new Map<string, { text: string; lines?: string; yaml: YamlFile }>();
  /** The domain and the agent, each with the loader that has its files and findings. */
  readonly parts = new Map<string, { settings: string; loader: SuiteLoader; part: unknown }>();
  /** Hashing a large state takes longer than all else that follows an edit. */
  stamped?: { domain: Domain; texts: unknown[]; stamps: Stamps };
  /** What was read in each task file. It holds for one rehearse.yaml and one domain. */
  tasks?: { config?: string; domain?: Domain; files: Map<string, KnownTasks> };

  /** Code and servers can change while no file of the suite does. */
  forgetOutside(): void {
    const domain = this.parts.get('domain');
    if (domain?.loader.servers.length || (domain?.part as Domain | undefined)?.isUsersCode)
      this.parts.delete('domain');
    this.parts.delete('agent');
    this.outputs.clear();
  }
}

/** Reads a suite's files for one load. What goes wrong becomes a finding, never an exception. */
export class SuiteLoader {
  readonly findings: Finding[] = [];
  /** Each file asked for, with its text if it could be read. */
  readonly texts = new Map<string, string | undefined>();
  /** What commands have printed, by the name of its copy, which may not have been written. */
  readonly printed = new Map<string, string>();
  readonly servers: NamedServer[] = [];
  readonly permissions = permissionsOfThread();

  constructor(
    readonly dir: string,
    readonly options: LoadOptions,
  ) {}

  get trusted(): boolean {
    return this.options.trusted ?? false;
  }

  /** A file may have more findings than a call can have arguments. */
  report(findings: readonly Finding[]): void {
    for (const finding of findings) this.findings.push(finding);
  }

  /** Notes an error, for a caller that then has nothing to give. */
  refuse(at: Location, rule: string, message: string): undefined {
    this.findings.push(error(at, rule, message));
  }

  warn(at: Location, rule: string, message: string): void {
    this.findings.push(warning(at, rule, message));
  }

  /** Notes that some code or server was left alone, for want of trust. */
  passOver(at: Location, message: string): undefined {
    this.findings.push({ ...at, rule: 'untrusted', severity: 'info', message });
  }

  /** The suite-relative name of a path that was written at `at`. */
  nameOf(path: string, at: Location): string {
    const absolute = resolve(this.dir, dirname(at.file), path.replaceAll('\\', '/'));
    return slashedPath(this.dir, absolute);
  }

  /** `namedAt` is where a missing file is reported. */
  text(file: string, namedAt = startOf(file), format: Format = 'text'): string | undefined {
    const text = this.printed.get(file) ?? this.#load(file, namedAt, format);
    this.texts.set(file, text);
    return text;
  }

  /** `parse` may spare itself part of the text. */
  yaml(file: string, parse = (text: string) => this.parsed(file, text)): YamlFile {
    const earlier = this.findings.length;
    const text = this.text(file, undefined, 'yaml');
    if (text === undefined) return unreadableFile(file, this.findings.slice(earlier));
    const yaml = parse(text);
    this.report(yaml.findings);
    return yaml;
  }

  parsed(file: string, text: string, listKey?: string, lineNumbers?: readonly number[]): YamlFile {
    const known = this.options.memory?.parsed.get(file);
    const lines = lineNumbers?.join();
    const isKnown = known?.text === text && known.lines === lines;
    const yaml = isKnown ? known.yaml : parseYaml(file, text, listKey, lineNumbers);
    this.options.memory?.parsed.set(file, { text, lines, yaml });
    return yaml;
  }

  /** Loads a part that `config` names, or gives the last load's if nothing that it read has changed. */
  async part<Part>(
    name: 'domain' | 'agent',
    config: YamlValue,
    load: (loader: SuiteLoader) => Promise<Part | undefined>,
  ): Promise<Part | undefined> {
    const { memory } = this.options;
    if (!memory) return load(this);
    const { file } = config.location;
    const settings = JSON.stringify([file, this.texts.get(file), this.trusted, this.permissions]);
    const probe = new SuiteLoader(this.dir, this.options);
    const isSame = ([file, text]: [string, string | undefined]) =>
      known?.loader.printed.has(file) || probe.text(file, undefined, 'json') === text;
    let known = memory.parts.get(name);
    if (!known?.part || known.settings !== settings || ![...known.loader.texts].every(isSame)) {
      const loader = new SuiteLoader(this.dir, this.options);
      known = { settings, loader, part: await load(loader) };
      memory.parts.set(name, known);
    }
    this.report(known.loader.findings);
    this.servers.push(...known.loader.servers);
    for (const [file, text] of known.loader.texts) this.texts.set(file, text);
    return known.part as Part | undefined;
  }

  /** A YAML file that must hold exactly one document. */
  document(file: string, namedAt?: Location): YamlValue | undefined {
    const text = this.text(file, namedAt, 'yaml');
    if (text === undefined) return undefined;
    const { documents, unreadable, findings } = parseYaml(file, text);
    this.report(findings);
    const [first, second] = documents;
    if (second) this.refuse(second.location, 'syntax', SECOND_DOCUMENT);
    if (!first && unreadable.length === 0)
      this.refuse(startOf(file), 'missing-key', 'This file is empty.');
    return first;
  }

  /** A file of plain data, in JSON, TOML, CSV or YAML. */
  data(file: string, namedAt: Location): Json | undefined {
    const format = formatOf(file);
    if (format === 'yaml') return this.document(file, namedAt)?.read();
    const text = this.text(file, namedAt, format);
    return text === undefined ? undefined : DATA_READERS[format](file, text, this.findings);
  }

  #load(file: string, namedAt: Location, format: Format): string | undefined {
    const path = resolve(this.dir, file);
    const refuse = (rule: string, cause: string) =>
      this.refuse(namedAt, rule, `Cannot read ${file}: ${cause}.`);
    const { folders = this.permissions.folders, unsaved = {} } = this.options;
    if (folders && !isWithin(path, folders)) return refuse('outside-workspace', OUTSIDE);
    const edited = Object.entries(unsaved).find(([other]) => isSamePath(other, path))?.[1];
    try {
      const unfit = edited === undefined && whyUnreadable(path);
      if (unfit) return refuse('unreadable-file', unfit);
      const bytes = edited === undefined ? readFileSync(path) : Buffer.from(edited);
      const tooLarge = tooLargeForHeap(bytes, format);
      if (tooLarge) return refuse('unreadable-file', tooLarge);
      const decoded = decode(bytes);
      if ('text' in decoded) return decoded.text;
      return this.refuse(startOf(file, decoded.line), 'encoding', decoded.problem);
    } catch (thrown) {
      return this.refuse(namedAt, 'unreadable-file', cannotRead(file, thrown));
    }
  }
}
