export interface Format {
  /** Throws a ConnectError that says where the text goes wrong. */
  parse(text: string): unknown;
  /** Changes as little of `text` as it takes to make it parse as `document`. */
  patch(text: string, document: unknown): string;
}
