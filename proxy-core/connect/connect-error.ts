/** Something that the user can mend. The message names the cause. */
export class ConnectError extends Error {}

/** A file has changed between the preview and the write. */
export class StalePreviewError extends ConnectError {}
