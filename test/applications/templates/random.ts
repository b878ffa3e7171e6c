import fc from 'fast-check';
import { FUNCTIONS } from '../../../src/applications/templates/functions/table.js';

const words = (text) => fc.constantFrom(...text.split(' '));
const spaced = (...parts) => fc.tuple(...parts).map((all) => all.flat().join(' '));
const value = fc.oneof(
  words('. $ .name .n .big .half .yes .null .empty .list .map .map.b .labels .missing .missing.x $.list nil true'),
  words(
    '0 1 2 -1 7 1.5 "" "a" "b" "-" "a-b.c/d" "%v|%5s" "1.2.3" ">=1" "(a)|b*" "é" "[1]" "MyApp2" (list) (dict) (list\t1\t"a")',
  ),
);
const call = (argument) => spaced(fc.constantFrom(...FUNCTIONS.keys()), fc.array(argument, { maxLength: 3 }));

export const calls = call(value).map((text) => `{{ ${text} }}`);

const pipeline = fc.oneof(
  value,
  spaced(words('and or not eq len index default list print empty'), value, fc.array(value, { maxLength: 1 })),
  spaced(value, words('|'), words('not toJson print len list quote')),
);
const action = (...parts) => spaced(words('{{ {{-'), ...parts, words('}} -}}'));

export const { templates } = fc.letrec((tie) => ({
  templates: spaced(fc.array(tie('statement'), { maxLength: 3 })).map((text) => `{{ $v := 0 }}${text}`),
  statement: fc.oneof(
    { maxDepth: 3 },
    action(pipeline),
    action(words('$v $v:=.name $v\t=.n')),
    spaced(action(words('if with range range\t$v\t:='), pipeline), tie('statement'), action(words('end'))),
    spaced(
      action(words('if with range'), pipeline),
      tie('statement'),
      action(words('else')),
      tie('statement'),
      action(words('end')),
    ),
  ),
}));

export const scraps = fc
  .array(
    fc.oneof(
      value,
      words('{{ {{ }} }} - \t \n ( ) | := = , $x if else end range with define template block break " ` \' /* */ \\ x'),
    ),
    { maxLength: 12 },
  )
  .map((parts) => parts.join(''));
