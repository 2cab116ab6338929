type Constrain = (choices: readonly string[]) => Record<string, unknown>;

export interface Questions {
  /** The fields that hold an answer to one of the choices. With a `response_format`, it comes as `{"choice":…}`. */
  constrain: Constrain;
  logprobs: boolean;
  /** Whether every model takes a temperature of 0, apart from those whose dialect refuses the field. */
  greedy: boolean;
  /**
   * An engine with one slot keeps one prompt in its cache, and a question replaces it. This is the longest
   * conversation, in characters, that may be put at that risk.
   */
  evictable: number;
}

export const byRegex: Constrain = (choices) => ({
  regex: `(${choices.map((choice) => choice.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})`,
});

export const byGrammar: Constrain = (choices) => ({
  grammar: `root ::= ${choices.map((choice) => JSON.stringify(choice)).join(' | ')}`,
});

const bySchema: Constrain = (choices) => {
  const properties = { choice: { type: 'string', enum: choices } };
  const schema = { type: 'object', properties, required: ['choice'], additionalProperties: false };
  return { response_format: { type: 'json_schema', json_schema: { name: 'choice', strict: true, schema } } };
};

export const PLAIN_QUESTIONS: Questions = {
  constrain: () => ({}),
  logprobs: false,
  greedy: true,
  evictable: Number.POSITIVE_INFINITY,
};
export const SCHEMA_QUESTIONS: Questions = { ...PLAIN_QUESTIONS, constrain: bySchema };
export const CHOICE_QUESTIONS: Questions = {
  ...PLAIN_QUESTIONS,
  constrain: (choice) => ({ structured_outputs: { choice } }),
  logprobs: true,
};
