const GROUPED = /^\d{1,3}([,\s]\d{3})+$/;

/**
 * Blank is null and a typing mistake is NaN. Only a whole number may have separators: as a price, `1,250` is one and a
 * quarter in much of the world.
 */
export function parseNumber(typed: string, whole = false): number | null {
  const text = typed.trim();
  if (text === '') return null;
  if (whole && GROUPED.test(text)) return Number(text.replace(/\D/g, ''));
  return Number(text.replace(/^\$\s*(?=[\d.])/, ''));
}
