import { isList, isObject, type Json } from '../base/data/json';
import { error, type Finding, warning } from '../base/text/finding';
import type { Location } from '../base/text/location';
import {
  bare,
  compileCel,
  compileCondition,
  compileExpression,
  type Expression,
  type Site,
} from '../world/cel/expression';
import { compilePath } from '../world/cel/state-path';
import { compileTemplate } from '../world/cel/template';
import { findingOf, SuiteFault } from '../world/fault';
import type { StateEdit, ToolStep } from '../world/steps';
import type { YamlValue } from './yaml/value';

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
    return this.#compile(yaml.location, (site) => compileCondition(String(yaml.read()), site));
  }

  cel(yaml: YamlValue): Expression<unknown> {
    return this.#compile(yaml.location, (site) => compileCel(bare(String(yaml.read())), site));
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
    const keys = yaml.entries();
    const loop = this.#loop(keys.get('for'));
    const inner = loop ? this.with(loop.name) : this;
    const edits = [...keys].flatMap(([kind, value]) =>
      kind === 'set' || kind === 'append' || kind === 'remove'
        ? inner.#edits(kind, value, keys.get('value'))
        : [],
    );
    if (edits.length === 0) {
      const message = 'A step needs "set", "append" or "remove".';
      this.findings.push(error(yaml.location, 'missing-key', message));
    }
    const condition = keys.get('if');
    return {
      location: yaml.location,
      loop,
      when: condition && inner.condition(condition),
      edits,
    };
  }

  #loop(yaml: YamlValue | undefined): ToolStep['loop'] {
    if (!yaml) return undefined;
    const [, name, list] = /^\s*([A-Za-z_]\w*)\s+in\s(.*)$/s.exec(String(yaml.read())) ?? [];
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
        this.findings.push(
          error(
            location,
            'missing-key',
            `This needs a value. Write it like "${kind}: { PATH: VALUE }".`,
          ),
        );
      }
      return {
        kind,
        location,
        path: this.#compile(location, (site) => compilePath(path, site)),
        value: value && this.value(value),
      };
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

/** One edit as it was written. */
interface Written {
  path: string;
  location: Location;
  value?: YamlValue;
}

/** `{PATH: VALUE}`, a bare PATH with the step's own `value`, or `{path: PATH, value: VALUE}`. */
function editsIn(yaml: YamlValue, stepValue: YamlValue | undefined): Written[] {
  const named = (path: YamlValue, value?: YamlValue): Written => ({
    path: String(path.read()),
    location: path.location,
    value,
  });
  if (yaml.kind !== 'map') return yaml.items().map((path) => named(path, stepValue));
  const keys = yaml.entries();
  const path = keys.get('path') ?? keys.get('to') ?? keys.get('from');
  const spelledOut =
    path?.kind === 'scalar' &&
    keys.size === (keys.has('value') ? 2 : 1) &&
    (keys.has('value') || keys.has('path'));
  if (spelledOut) return [named(path, keys.get('value'))];
  return [...keys].map(([key, value]) => ({ path: key, location: value.keyLocation, value }));
}

/** Edits that are valid, but would write the same thing whatever the call's arguments are. */
function slipsIn({ path, location, value }: Written, variables: readonly string[]): Finding[] {
  if (STEP_KEYS.includes(path)) {
    const message = `"${path}" belongs in a list of steps: start the line with a dash. For a field of that name, write state.${path}.`;
    return [error(location, 'invalid-value', message)];
  }
  const findings: Finding[] = [];
  const dotted = path
    .replace(/\[.*\]/, '')
    .split('.')
    .slice(1, -1)
    .find((name) => variables.includes(name));
  if (dotted) {
    findings.push(
      warning(
        location,
        'literal',
        `Here "${dotted}" is a key, not the variable. For its value, write [${dotted}].`,
      ),
    );
  }
  if (value?.kind === 'scalar' && /^(state|args)[.[]\S/.test(value.typed)) {
    const fix = {
      title: 'Wrap it in ${{ }}',
      location: value.location,
      text: `\${{ ${value.typed} }}`,
    };
    findings.push(
      warning(
        value.location,
        'literal',
        'This is stored as text. To compute it, wrap it in ${{ }}.',
        fix,
      ),
    );
  }
  return findings;
}
