import { isList, isObject, type Json } from '../base/data/json';
import { error, type Finding, type Location, warning } from '../base/text/finding';
import {
  bare,
  compileCel,
  compileCondition,
  compileExpression,
  compilePath,
  compileTemplate,
  type Expression,
  type Site,
} from '../world/cel/expression';
import { findingOf, SuiteFault } from '../world/fault';
import type { StateEdit, ToolStep } from '../world/steps';
import type { YamlValue } from './yaml/value';

/** One edit as it was written. */
interface WrittenEdit {
  path: string;
  location: Location;
  value?: YamlValue;
}

export const TOOL_VARIABLES = ['state', 'args', 'now'];

const STEP_KEYS = ['set', 'append', 'remove', 'for', 'if'];

/** Turns the CEL in YAML values into functions, for one set of variables. */
export class Compiler {
  constructor(
    private readonly findings: Finding[],
    private readonly names: readonly string[],
  ) {}

  with(...names: string[]): Compiler {
    return new Compiler(this.findings, [...this.names, ...names]);
  }

  condition(yaml: YamlValue): Expression<boolean> {
    return this.#compile(yaml.location, (site) => compileCondition(yaml.text, site));
  }

  cel(yaml: YamlValue): Expression<unknown> {
    return this.#compile(yaml.location, (site) => compileCel(bare(yaml.text), site));
  }

  /** A value that is literal except inside `${{ }}`, at any depth, in keys too. */
  value(yaml: YamlValue, value: Json = yaml.read()): Expression {
    if (!JSON.stringify(value).includes('${{')) return () => value;
    if (isList(value)) {
      const items = value.map((item, index) => this.value(yaml.at(index), item));
      return (scope) => items.map((item) => item(scope));
    }
    if (isObject(value)) {
      const entries = Object.entries(value).map(
        ([key, item]) => [this.value(yaml.at(key), key), this.value(yaml.at(key), item)] as const,
      );
      return (scope) => Object.fromEntries(entries.map(([key, item]) => [key(scope), item(scope)]));
    }
    return this.#compile(yaml.location, (site) => compileTemplate(String(value), site));
  }

  /** A tool's `set` or a task's `setup`: paths with values, or a list of steps. */
  steps(yaml: YamlValue | undefined): ToolStep[] {
    if (yaml?.kind === 'list') return yaml.items().map((step) => this.step(step));
    return yaml ? [{ location: yaml.location, edits: this.#edits('set', yaml) }] : [];
  }

  step(yaml: YamlValue): ToolStep {
    const { location } = yaml;
    const loop = this.#loop(yaml.get('for'));
    const inner = loop ? this.with(loop.name) : this;
    const edits = [...yaml.entries()].flatMap(([kind, value]) =>
      kind === 'set' || kind === 'append' || kind === 'remove'
        ? inner.#edits(kind, value, yaml.get('value'))
        : [],
    );
    if (edits.length === 0)
      this.findings.push(
        error(location, 'missing-key', 'A step needs "set", "append" or "remove".'),
      );
    const condition = yaml.get('if');
    return { location, loop, when: condition && inner.condition(condition), edits };
  }

  #loop(yaml: YamlValue | undefined): ToolStep['loop'] {
    if (!yaml) return undefined;
    const [, name, list] = /^\s*([A-Za-z_]\w*)\s+in\s(.*)$/s.exec(yaml.text) ?? [];
    const over = this.#compile(yaml.location, (site) => {
      if (list) return compileExpression(bare(list), site);
      throw new SuiteFault(site.location, 'Write it like "for: item in args.items".');
    });
    return { name: name ?? 'item', over };
  }

  #edits(kind: StateEdit['kind'], yaml: YamlValue, stepValue?: YamlValue): StateEdit[] {
    return editsIn(yaml, stepValue).map((written) => {
      const { path, location, value } = written;
      this.findings.push(...slipsIn(written, this.names));
      if (!value && kind !== 'remove') {
        const message = `This needs a value. Write it like "${kind}: { PATH: VALUE }".`;
        this.findings.push(error(location, 'missing-key', message));
      }
      const compiled = this.#compile(location, (site) => compilePath(path, site));
      return { kind, location, path: compiled, value: value && this.value(value) };
    });
  }

  /** A broken expression is reported, and compiling goes on so that the others are too. */
  #compile<Value>(location: Site['location'], compile: (site: Site) => Expression<Value>) {
    try {
      return compile({ location, names: this.names });
    } catch (thrown) {
      this.findings.push(findingOf(thrown));
      return (): Value => {
        throw thrown;
      };
    }
  }
}

/** `{PATH: VALUE}`, a bare PATH with the step's own `value`, or `{path: PATH, value: VALUE}`. */
function editsIn(yaml: YamlValue, stepValue: YamlValue | undefined): WrittenEdit[] {
  const named = (path: YamlValue, value?: YamlValue) => ({
    path: path.text,
    location: path.location,
    value,
  });
  if (yaml.kind !== 'map') return yaml.items().map((path) => named(path, stepValue));
  const keys = yaml.entries();
  const path = keys.get('path') ?? keys.get('to') ?? keys.get('from');
  const spelledOut = keys.has('value') ? keys.size === 2 : keys.has('path') && keys.size === 1;
  if (spelledOut && path?.kind === 'scalar') return [named(path, keys.get('value'))];
  return [...keys].map(([key, value]) => ({ path: key, location: value.keyLocation, value }));
}

/** Edits that are valid, but would write the same thing whatever the call's arguments are. */
function slipsIn({ path, location, value }: WrittenEdit, variables: readonly string[]): Finding[] {
  if (STEP_KEYS.includes(path)) {
    const message = `"${path}" belongs in a list of steps: start the line with a dash. For a field of that name, write state.${path}.`;
    return [error(location, 'invalid-value', message)];
  }
  const findings: Finding[] = [];
  const keys = path.replace(/\[.*\]/, '').split('.');
  const dotted = keys.slice(1, -1).find((name) => variables.includes(name));
  if (dotted) {
    const message = `Here "${dotted}" is a key, not the variable. For its value, write [${dotted}].`;
    findings.push(warning(location, 'literal', message));
  }
  if (value?.kind === 'scalar' && /^(state|args)[.[]\S/.test(value.typed)) {
    const { location, typed } = value;
    const message = 'This is stored as text. To compute it, wrap it in ${{ }}.';
    const fix = { title: 'Wrap it in ${{ }}', location, text: `\${{ ${typed} }}` };
    findings.push(warning(location, 'literal', message, fix));
  }
  return findings;
}
