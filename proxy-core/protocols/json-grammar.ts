// JSON as a table of steps, so that a scanner can stop after any byte and go on when more arrive.

/** A step below `Fault` is the next state. The others need the scanner, which knows the open brackets. */
export const Fault = 64;
export const BeginValue = 65;
export const BeginKey = 66;
export const EndString = 67;
export const EndWord = 68;
/** A number ends only at the byte after it. */
export const PastNumber = 69;
export const Comma = 70;
export const Open = 71;
export const Close = 72;

/** By state times 256, plus the byte. */
export const STEPS = new Uint8Array(Fault * 256).fill(Fault);

type Rule = [bytes: string, step: number];

const ITSELF = -1;
let states = 0;

function state(rules: Rule[], otherwise = Fault): number {
  const id = states++;
  const row = STEPS.subarray(id * 256, (id + 1) * 256).fill(otherwise === ITSELF ? id : otherwise);
  for (const [bytes, step] of rules) {
    for (const byte of Buffer.from(bytes, 'latin1')) row[byte] = step === ITSELF ? id : step;
  }
  return id;
}

/** One state for each place, which leads on to the next place's. */
const sequence = (places: string[], last: number): number =>
  places.reduceRight((next, bytes) => state([[bytes, next]]), last);

const DIGIT = '0123456789';
const HEX = `${DIGIT}abcdefABCDEF`;
const CONTROL = String.fromCharCode(...Array(0x20).keys());
const space: Rule = [' \t\r\n', ITSELF];
const digits: Rule = [DIGIT, ITSELF];

export const InString = 0;
const Escaped = 1;
state(
  [
    ['"', EndString],
    ['\\', Escaped],
    [CONTROL, Fault],
  ],
  ITSELF,
);
state([['"\\/bfnrt', InString]]);
STEPS[Escaped * 256 + 'u'.charCodeAt(0)] = sequence([HEX, HEX, HEX, HEX], InString);
/** The states so far are those inside a string. */
export const STRING_STATES = states;

const Exponent = state([digits], PastNumber);
const ExponentMark = state([
  ['+-', sequence([DIGIT], Exponent)],
  [DIGIT, Exponent],
]);
const exponent: Rule = ['eE', ExponentMark];
const fraction: Rule = ['.', sequence([DIGIT], state([digits, exponent], PastNumber))];
const integer: Rule[] = [
  ['0', state([fraction, exponent], PastNumber)],
  ['123456789', state([digits, fraction, exponent], PastNumber)],
];

/** Where the first byte of a value leads. */
export const AtValue = state([
  ['"', InString],
  ['{[', Open],
  ['-', state(integer)],
  ...integer,
  ['t', sequence([...'rue'], EndWord)],
  ['f', sequence([...'alse'], EndWord)],
  ['n', sequence([...'ull'], EndWord)],
]);

export const BeforeValue = state([space], BeginValue);
export const BeforeFirstItem = state([space, [']', Close]], BeginValue);
export const BeforeKey = state([space, ['"', BeginKey]]);
export const BeforeFirstKey = state([space, ['"', BeginKey], ['}', Close]]);
export const AfterKey = state([space, [':', BeforeValue]]);
export const AfterValue = state([space, [',', Comma], ['}]', Close]]);

/** Windows editors put a byte order mark before a saved request. */
export const AtStart = state(
  [
    [space[0], BeforeValue],
    ['\xef', sequence(['\xbb', '\xbf'], BeforeValue)],
  ],
  BeginValue,
);
