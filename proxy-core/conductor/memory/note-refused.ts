/** Its message may be journaled, so it never quotes the note. */
export class NoteRefused extends Error {}
