/**
 * Where kustard's reader departs from the YAML 1.2 test suite (https://github.com/yaml/yaml-test-suite, MIT). It has
 * to read what kustomize reads, and kustomize cuts a file at each `---` and gives the pieces to go-yaml.
 *
 * `outcome` is what kustard does. kustomize does the same, unless `own` is set.
 */
export const DEPARTURES = [
  {
    reason: 'kustomize allows only a comment after the --- between two documents',
    outcome: 'refuses',
    cases: '27NA 2XXW 35KP 6JQW 6LVF C4HZ J7PZ KSS4 L383 W4TN',
  },
  {
    reason: 'the cut at --- leaves a directive without its document',
    outcome: 'refuses',
    cases: '2LFX 5TYM 6CK3 BEC7 CC74 MUS6/2 MUS6/3 MUS6/5 MUS6/6 P76L U3C3 Z9M4',
  },
  {
    reason: 'go-yaml wants a key before each colon',
    outcome: 'refuses',
    cases: '2JQS CFD4 FH7J FRK4 M2N8/0 NHX8 NKF9 S3PD SM9W/1 UKK6/0',
  },
  {
    reason: 'an object becomes JSON, in which a key is text',
    outcome: 'refuses',
    cases: '4FJ6 6BFJ 6PBE 9MMW KK5P LX3P M2N8/1 M5DY Q9WF RZP5 SBG9 V9D5 X38W XW4D',
  },
  {
    reason: 'go-yaml wants a key and its colon on one line, also in braces',
    outcome: 'refuses',
    cases: '4MUZ/2 NJ66 UT92 VJP3/1',
  },
  {
    reason: 'in brackets, go-yaml takes every ? and a leading : as an indicator',
    outcome: 'refuses',
    cases: '58MP 5T43 DBG4 HM87/0 JR7V',
  },
  { reason: 'in brackets, go-yaml reads ?a as the key a', outcome: 'differs', cases: '652Z HM87/1' },
  {
    reason: 'go-yaml allows no tab after a dash, or where it looks for the indent',
    outcome: 'refuses',
    cases: '6BCT 96NN/0 96NN/1 DK95/0 R4YG Y79Y/1 Y79Y/10',
  },
  { reason: 'go-yaml allows only letters, digits, - and _ in an anchor', outcome: 'refuses', cases: '2SXE 8XYN W5VH' },
  { reason: 'go-yaml ends an anchor at a colon', outcome: 'differs', cases: 'Y2GN' },
  { reason: 'go-yaml decodes !!binary, and a bare ! makes no string', outcome: 'differs', cases: '565N S4JQ' },
  { reason: 'go-yaml adds no line end to a block that ends the file without one', outcome: 'differs', cases: 'L24T/1' },
  {
    reason: 'go-yaml does not check the indent within brackets, quotes or an empty block',
    outcome: 'accepts',
    cases: '9C9N DK95/1 QB6E S98Z Y79Y/3',
  },
  { reason: 'go-yaml needs no space before a comment after a value', outcome: 'accepts', cases: '9JBA CVW2 SU5Z X4QW' },
  {
    reason: "go-yaml allows a lone dash in brackets, the escape \\' and a comma in a tag",
    outcome: 'accepts',
    cases: 'G5U8 HRE5 U99R YJV2',
  },
  {
    reason: 'kustomize drops what follows ... without a word',
    outcome: 'refuses',
    own: true,
    cases: '6WLZ 7Z25 9WXW M7A3',
  },
  {
    reason: 'a document that is one block of text without an indent is no object',
    outcome: 'refuses',
    own: true,
    cases: 'DK3J FP8R',
  },
  { reason: 'a key that is only an anchor is taken for a slip', outcome: 'refuses', own: true, cases: 'PW8X' },
  {
    reason: 'a %YAML 1.1 or 1.2 line is passed over unchecked, so that files which have one build',
    outcome: 'accepts',
    own: true,
    cases: '9MMA B63P H7TQ MUS6/0 MUS6/1 SF5V',
  },
  {
    reason: 'an anchored key after ---, and a quoted key with its colon on the next line, can mean only one thing',
    outcome: 'accepts',
    own: true,
    cases: 'CXX2 ZXT5',
  },
];
