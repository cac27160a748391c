/** XML has no way to write control characters or half surrogate pairs, and HTML shows them badly. */
export function markupSafe(text: string): string {
  return text.replace(/[^\P{Cc}\t\n\r]|[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD');
}
