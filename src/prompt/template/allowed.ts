// Each operator, `|filter`, `.method` and `is:test` that may run, and on which kinds of value.

import { Environment } from '@huggingface/jinja';
import * as fix from './corrections';
import { engine, isTrue, itemsOf, kindOf, make, refuse, spend, str, type Value } from './values';

const ANY = '\\w+';
const SIZED = 'list|tuple|view|dict|text|undefined';
const ITEMS = `(${SIZED}|generator)`;

/** Names, a pattern for the kinds of the operands, and a correction if the engine needs one. */
const RULES: [string, string, ((call: fix.Call, ...operands: Value<never>[]) => unknown)?][] = [
  ['+', 'text text|list list'],
  ['+ - * < <= > >=', '(int|float) (int|float)'],
  ['in', 'text (text|dict)'],
  ['[]', '(list|tuple) int'],
  ['[:]', '(text|list)( int| none){2} none|(text|list) none none int', fix.slice],
  ['.upper .lower', 'text'],
  ['.startswith .endswith .split', 'text text'],
  ['.get', `(dict|numbered) text( ${ANY})?`],
  ['|default', `${ANY}( ${ANY}( (boolean=)?bool)?)?`],
  ['|abs |int |float', 'int|float'],
  ['is:defined is:undefined is:none is:true is:false is:boolean is:string is:integer', ANY],
  ['is:number is:mapping', `${ITEMS}|int|float|none`],
  ['is:odd is:even', 'int'],
  ['is:iterable is:sequence', 'text|list|int|float|bool|none'],
  ['is:iterable is:sequence', 'dict|tuple|undefined', () => true],
  ['/', '(int|float) (int|float)', fix.divide],
  ['// %', 'int int', fix.divide],
  ['== !=', `${ANY} ${ANY}`, ({ name }, a, b) => fix.equals(a, b) === (name === '==')],
  ['< <= > >=', 'text text', ({ run }, a, b) => run(fix.order(a.value, b.value), 0)],
  ['in', `${ANY} (list|tuple|undefined)`, fix.has],
  ['in', '(text|int) view', fix.has],
  ['~', `${ANY} ${ANY}`, ({ run }, a, b) => run(str(a), str(b))],
  ['*', 'text int', (_, text, times) => fix.repeat(text.value, times.value)],
  ['%', 'text tuple', (_, text, all) => fix.percent(text.value, itemsOf(all))],
  ['% |format', 'text( text| int| float)+', (_, text, ...all) => fix.percent(text.value, all)],
  ['[]', 'text int', ({ run }, text, at) => run(itemsOf(text), at)],
  ['[]', '(dict|numbered|loop|none) text', fix.field],
  ['range', 'int( int)?', fix.range],
  ['|string', ANY, (_, of) => str(of)],
  ['|safe', ANY, (_, of) => make(str(of), 'markup')],
  ['|tojson', `${ANY}( (indent=)?int)?`, (_, of, by) => make(fix.json(of, by?.value), 'markup')],
  ['|upper |lower', ANY, ({ run }, of) => run(str(of))],
  ['|capitalize .capitalize', 'text', (_, text) => fix.capitalize(str(text))],
  ['|capitalize', 'undefined', (_, of) => str(of)],
  ['|title', 'text|undefined', (_, of) => fix.plain(of).replace(/[^-\s({[<]+/g, fix.capitalize)],
  ['.title', 'text', (_, text) => str(text).replace(/\p{Cased}+/gu, fix.capitalize)],
  ['|trim', ANY, (_, of) => fix.strip(str(of), true, true)],
  ['|trim .strip .lstrip .rstrip', 'text( text)?', fix.trim],
  ['|replace .replace', 'text text text( int)?', fix.replace],
  ['|indent', 'text( (width=)?(int|text)( bool){0,2})?( (first|blank)=bool)*', fix.indent],
  ['|int |float', 'text', fix.number],
  ['|round', '(int|float)( (precision=)?int)?', fix.round],
  ['.keys .values .items', 'dict', fix.view],
  ['|length |count', SIZED, (_, all) => BigInt(itemsOf(all).length)],
  ['|list', ITEMS, (_, all) => itemsOf(all)],
  ['|first', ITEMS, ({ run }, all) => run(itemsOf(all))],
  ['|last', SIZED, ({ run }, all) => run(itemsOf(all))],
  ['|join', `${ITEMS}( text)?`, fix.join],
  ['.join', 'text list', joinTexts],
  ['|map', `${ITEMS} (attribute=)?text`, map],
  ['|selectattr |rejectattr', `${ITEMS} text( text( ${ANY})?)?`, select],
];

/** `keywords` has the name of each operand that was given by name. */
export function apply(name: string, operands: Value[], keywords: string[] = []): Value {
  const [first] = operands;
  // What `tojson` and `safe` give stays markup, and Python escapes any text that is added to it.
  if (first?.kind === 'markup' && /^\|(indent|trim|upper|lower|string)$/.test(name))
    return make(apply(name, operands.with(0, make(first.value)), keywords).value, 'markup');
  const kinds = operands.map((one, at) => (keywords[at] ? `${keywords[at]}=` : '') + kindOf(one));
  const rules = RULES.filter(([names]) => names.includes(name) && names.split(' ').includes(name));
  const rule = rules.find(([, pattern]) => new RegExp(`^(${pattern})$`).test(kinds.join(' ')));
  const missing = rules.length > 0 && operands.find((one) => one.missing)?.missing;
  if (missing && !rule) throw new Error(`\`${missing.name}\` has no value.`);
  if (!rule) refuse(`\`${name.replace('|', '').replace('is:', 'is ')}\` with ${kinds.join(', ')}`);
  spend(3, typeof first?.value === 'string' ? first.value.length * 4 : 0);
  const run = (...given: unknown[]) => byEngine(name, given, keywords);
  const correct = rule[2] ?? (() => run(...operands));
  return make(correct({ name, keywords, run }, ...(operands as Value<never>[])));
}

/** Writes the operation as a node whose operands are variables. */
function byEngine(name: string, operands: unknown[], keywords: string[]): Value {
  const scope = new Environment();
  const word = (value: string) => ({ type: 'Identifier', value });
  const [a, ...args] = operands.map((operand, at) => {
    scope.setVariable(`${at}`, make(operand) as never);
    const [key, value] = [keywords[at], word(`${at}`)];
    return key ? { type: 'KeywordArgumentExpression', key: word(key), value } : value;
  });
  const [b, stop, step] = args;
  const bare = name.replace(/^(\||\.|is:)/, '');
  const callee = word(bare);
  const call = { type: 'CallExpression', callee, args };
  const property = stop ? { type: 'SliceExpression', start: b, stop, step } : b;
  // A dict's method comes before its key of the same name.
  if (name[0] === '.') scope.setVariable(bare, make(operands[0]).builtins.get(bare) as never);
  const nodes: Record<string, object> = {
    '.': call,
    '|': { type: 'FilterExpression', operand: a, filter: b || name === '|default' ? call : callee },
    '[': { type: 'MemberExpression', object: a, property, computed: true },
  };
  const other = b
    ? { type: 'BinaryExpression', operator: callee, left: a, right: b }
    : { type: 'TestExpression', operand: a, test: callee };
  return engine.evaluate(nodes[name.charAt(0)] ?? other, scope);
}

function joinTexts(_: fix.Call, by: Value, all: Value): Value {
  const isText = itemsOf(all).every((item) => kindOf(item) === 'text');
  return isText ? apply('|join', [all, by]) : refuse('`.join` of what is not text');
}

const attribute = (item: Value, name: Value) =>
  /^\d|\./.test(str(name)) ? refuse('a path as an attribute') : apply('[]', [item, name]);

function map({ keywords }: fix.Call, all: Value, by: Value): Value {
  const of = (item: Value) => (keywords[1] ? attribute(item, by) : apply(`|${by.value}`, [item]));
  return make(itemsOf(all).map(of), 'generator');
}

/** The engine's takes only text to compare with, and never tests a missing attribute. */
function select({ name }: fix.Call, all: Value, key: Value, test?: Value, other?: Value): Value {
  const sign = `${test?.value}`.replace(/^(eq|equalto)$/, '==').replace(/^ne$/, '!=');
  if (other && !/^(in$|[<>=!])/.test(sign)) refuse(`the test \`${sign}\``);
  const holds = (x: Value) =>
    other ? apply(sign, [x, other]) : test ? apply(`is:${sign}`, [x]) : x;
  const isKept = (item: Value) => isTrue(holds(attribute(item, key))) === (name === '|selectattr');
  return make(itemsOf(all).filter(isKept), 'generator');
}
