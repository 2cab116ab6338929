// Apart from the schemas, so that the desktop app's main process starts without zod.

/** Ordered from least to most active. */
export const MODES = ['off', 'shadow', 'on'] as const;

/** Shown before the conductor is switched on for a backend that charges. */
export const CLOUD_NOTICE =
  'This backend charges for every request, and the conductor sends requests of its own. In shadow too, it may ask up ' +
  'to three short questions about each new message. When it is on, it also sets the thinking effort, and a rescue ' +
  'resends the whole conversation.';
