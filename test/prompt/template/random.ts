import fc from 'fast-check';
import { VALUES } from './corpus';

const oneOf = (list: string, by = ' ') => fc.constantFrom(...list.split(by));
const joined = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((all) => all.join(''));

const atom = fc.oneof(
  fc.constantFrom(...Object.keys(VALUES)),
  oneOf(
    `x x absent 0 1 2 -3 0.5 2.0 -1.25 true none '' 'a' '7' '%s' '{}' 'name' [] {} (1,'a') [3,1,2] range(3)`,
  ),
);
const filter = oneOf(
  `default('d') default(1,true) length string safe upper lower capitalize title trim replace('a',1) format(2) indent indent(1,true,true) truncate(4,leeway=0) tojson tojson(1) abs int float round round(1) round(1,'ceil') list items first last reverse join join(',') sum min max sort sort(true) dictsort unique select reject('string') selectattr('safe') map('string') map(attribute='name') replace('a','$&') trim('a') indent(first=true) indent('>',blank=true) tojson(indent=0) rejectattr('x','defined') selectattr('cost','>',1) selectattr('name','ne','refund')`,
);
const part = oneOf(
  `.name .cost .x .title .items() .values() .get('name') .title() .split() .split('a') .strip() .format(1.0) .splitlines() .join(rules) .keys() .lstrip('I') .capitalize() .endswith('a') .replace('','-',2) [::2] [-9:2] [0] [-1] [1:] [:-1] [::-1] ['name'] ['items']`,
);
const test = oneOf(
  'defined none string number integer float mapping iterable sequence odd true eq(1) in(rules) divisibleby(2)',
);
const operator = oneOf('+,-,*,/,//,%,~,~,==,!=,<,>=,in,not in,and,or', ',');
const dash = oneOf(',,-,+', ',');
const tag = (...parts) => joined('{%', dash, ' ', ...parts, ' ', dash, '%}');
const nested = (...choices) => fc.oneof({ maxDepth: 3, depthSize: 'medium' }, ...choices);

const { expression } = fc.letrec((tie) => ({
  expression: nested(
    atom,
    joined(tie('expression'), '|', filter),
    joined('(', tie('expression'), ')|', filter),
    joined('(', tie('expression'), ')', part),
    joined('(', tie('expression'), oneOf(' is , is not ', ','), test, ')'),
    joined(tie('expression'), ' ', operator, ' ', tie('expression')),
    joined(oneOf('(not ,(-,(', ','), tie('expression'), ')'),
    joined('[', tie('expression'), ', ', atom, ']'),
    joined('(', atom, ' if ', tie('expression'), oneOf(',, else 1', ','), ')'),
  ),
}));

export const printed = joined('{{ ', expression, ' }}');

const name = oneOf('x name count');
const small = fc.oneof(name, atom);

export const { template } = fc.letrec((tie) => ({
  template: fc.array(tie('statement'), { minLength: 1, maxLength: 4 }).map((all) => all.join('')),
  statement: nested(
    fc.oneof(
      oneOf('a, ,\n, b \n,\r\n,-,},\u00a0,{# c #},{#- c -#},{#-#}', ','),
      joined('{{', dash, ' ', small, oneOf(' }}, -}}', ',')),
      tag('set ', name, ' = ', small),
      tag('include "rule.j2"'),
    ),
    joined(tag('if ', small), tie('template'), tag('elif ', small), tie('template'), tag('endif')),
    joined(
      tag('for ', name, ' in ', oneOf('rules empty shop')),
      tie('template'),
      tag('else'),
      tie('template'),
      tag('endfor'),
    ),
    joined(tag('macro m(x=1)'), tie('template'), tag('endmacro'), tie('template'), '{{ m() }}'),
    joined(tag('set ', name), tie('template'), tag('endset')),
    joined(tag('filter upper'), tie('template'), tag('endfilter')),
    joined('{%', dash, ' raw', oneOf(' %}, -%}', ','), ' {{ x }} ', tag('endraw')),
  ),
}));
