import { asString, parseJson, parseObject } from '../../../protocols/json';
import type { Call, TurnFacts } from '../../guard';
import { repairJson } from './repair-json';
import { propertiesOf, schemaErrors, takesString } from './schema';
import { Mismatch, type Parsing, type TextCursor } from './text-cursor';

/** What models write before a call: Hermes and Qwen, Qwen and Llama, Mistral, Llama. */
export const MARKERS = ['<tool_call>', '<function=', '[TOOL_CALLS]', '<|python_tag|>'];

/** The grammar of calls written as text. It gives up at the first character that no acceptable call could have. */
export class WrittenCalls {
  /** The tool of the call that is being read, once it has been named. */
  underWay: string | undefined;

  constructor(
    private readonly text: TextCursor,
    private readonly tools: TurnFacts['tools'],
  ) {}

  /** Reads calls, and nothing but calls, to the end of the text. */
  *all(): Parsing<Call[]> {
    const calls: Call[] = [];
    do {
      calls.push(...(yield* this.group()));
      for (const trailer of ['</tool_call>', ';', '<|eom_id|>', '<|eot_id|>']) yield* this.text.skips(trailer);
    } while ((yield* this.text.peek()) !== '');
    return calls;
  }

  private *group(): Parsing<Call[]> {
    for (const marker of ['<tool_call>', '[TOOL_CALLS]', '<|python_tag|>']) yield* this.text.skips(marker);
    if (!(yield* this.text.skips('['))) return [yield* this.call()];
    const calls = [yield* this.call()];
    while (yield* this.text.skips(',')) calls.push(yield* this.call());
    yield* this.text.expects(']');
    return calls;
  }

  private *call(): Parsing<Call> {
    if (yield* this.text.skips('{')) return yield* this.jsonCall();
    if (yield* this.text.skips('<function=')) return yield* this.taggedCall();
    const name = yield* this.name();
    if (yield* this.text.skips('(')) return yield* this.pythonCall(name);
    if (yield* this.text.skips('[CALL_ID]')) yield* this.text.upTo(/\W/);
    yield* this.text.skips('[ARGS]');
    return this.accept(name, yield* this.value());
  }

  /** `{"name": "ls", "arguments": {…}}`, where Llama says `parameters`. */
  private *jsonCall(): Parsing<Call> {
    let name = '';
    let given = '';
    do {
      const key = parseJson(yield* this.value(/["']/));
      if (!['name', 'arguments', 'parameters', 'id', 'type'].includes(asString(key))) throw new Mismatch();
      yield* this.text.expects(':');
      const value = yield* this.value();
      if (key === 'name') name = this.declared(asString(parseJson(value)));
      if (key === 'arguments' || key === 'parameters') given = asString(parseJson(value)) || value;
    } while (yield* this.text.skips(','));
    yield* this.text.expects('}');
    return this.accept(name, given);
  }

  /** `<function=ls>`, then Qwen's `<parameter=dir>src</parameter>` or Llama's JSON, then `</function>`. */
  private *taggedCall(): Parsing<Call> {
    const name = yield* this.name();
    yield* this.text.expects('>');
    const fields: string[] = [];
    while (yield* this.text.skips('<parameter=')) fields.push(yield* this.parameter(name));
    const json = fields.length === 0 && (yield* this.text.sees('{'));
    const given = json ? yield* this.value() : `{${fields.join(',')}}`;
    yield* this.text.expects('</function>');
    return this.accept(name, given);
  }

  private *parameter(tool: string): Parsing<string> {
    const key = yield* this.text.upTo(/[>\s]/);
    yield* this.text.expects('>');
    let written = yield* this.text.upTo(/</);
    while (!(yield* this.text.skips('</parameter>'))) {
      // After a missing end tag, the next parameter would pass as this one's text.
      if (yield* this.text.sees('<parameter=')) throw new Mismatch();
      written += (yield* this.text.next()) + (yield* this.text.upTo(/</));
    }
    // The template puts each value on lines of its own, and writes strings without quotes.
    const value = written.replace(/^\n|\n$/g, '');
    const json = takesString(propertiesOf(this.tools.get(tool))[key]) ? undefined : repairJson(value);
    return `${JSON.stringify(key)}:${json ?? JSON.stringify(value)}`;
  }

  /** `ls(dir="src")` */
  private *pythonCall(name: string): Parsing<Call> {
    const fields: string[] = [];
    while (!(yield* this.text.skips(')'))) {
      const key = yield* this.text.upTo(/\W/);
      yield* this.text.expects('=');
      fields.push(`"${key}":${yield* this.value()}`);
      yield* this.text.skips(',');
    }
    return this.accept(name, `{${fields.join(',')}}`);
  }

  /** One value in JSON's or Python's spelling, as JSON. */
  private *value(start = /\S/): Parsing<string> {
    yield* this.text.upTo(/\S/);
    const first = yield* this.text.peek();
    if (!start.test(first)) throw new Mismatch();
    const json = repairJson(/["'[{]/.test(first) ? yield* this.enclosed() : yield* this.text.upTo(/[^\w.+-]/));
    if (json === undefined) throw new Mismatch();
    return json;
  }

  /** From a quote or bracket to its partner. */
  private *enclosed(): Parsing<string> {
    let read = '';
    let depth = 0;
    let quote = '';
    do {
      read += yield* this.text.upTo(/["'\\[\]{}]/);
      const sign = yield* this.text.next();
      read += sign;
      if (sign === '\\') read += yield* this.text.next();
      else if (quote) quote = sign === quote ? '' : quote;
      else if (sign === '"' || sign === "'") quote = sign;
      else depth += sign === '[' || sign === '{' ? 1 : -1;
    } while (quote || depth > 0);
    return read;
  }

  private *name(): Parsing<string> {
    return this.declared(yield* this.text.upTo(/[^\w.-]/));
  }

  private declared(name: string): string {
    if (!this.tools.get(name)) throw new Mismatch();
    this.underWay = name;
    return name;
  }

  private accept(name: string, json: string): Call {
    const schema = this.tools.get(name);
    const given = parseObject(json);
    if (!schema || !given || schemaErrors(given, schema)?.length !== 0) throw new Mismatch();
    this.underWay = undefined;
    return { id: '', name, arguments: json };
  }
}
