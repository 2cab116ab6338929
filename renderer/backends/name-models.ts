const NAMED = 4;

/** `a, b, c, d and 12 more` */
export function nameModels(models: { id: string }[]): string {
  if (models.length === 0) return 'It lists no models yet. Load one in the engine.';
  const named = models
    .slice(0, NAMED)
    .map(({ id }) => id)
    .join(', ');
  return models.length > NAMED ? `${named} and ${models.length - NAMED} more` : named;
}
