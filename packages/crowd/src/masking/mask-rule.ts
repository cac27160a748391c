export interface MaskRule {
  /** Global. */
  readonly pattern: RegExp;
  /** The name that stands in place of a match, or undefined to leave it. */
  name(found: string): string | undefined;
}

export function maskRule(source: string, name: MaskRule['name']): MaskRule {
  return { pattern: new RegExp(source, 'giu'), name };
}
