// What the pages of a HIT share. They are plain functions of what they show, so that `serve` and
// the preview give the same.

import type { Markup } from '@dialometer/core/html';
import { DEFAULT_LANGUAGE, type Localised } from '@dialometer/core/page-texts';

export interface Page {
  readonly localised: Localised;
  readonly title: string;
  readonly body: Markup;
}

/** The attributes of a page's form, which say where it is sent. */
export type FormTarget = Markup;

/** Rounded down, so that nobody counts on time that they do not have. */
export function duration(seconds: number, localised: Localised): string {
  const minutes = Math.max(1, Math.floor(seconds / 60));
  if (minutes < 120) return quantity(minutes, 'minute', localised);
  const hours = Math.floor(minutes / 60);
  return hours < 48
    ? quantity(hours, 'hour', localised)
    : quantity(Math.floor(hours / 24), 'day', localised);
}

export function quantity(count: number, unit: string, { language = DEFAULT_LANGUAGE }: Localised) {
  return count.toLocaleString(language, { style: 'unit', unit, unitDisplay: 'long' });
}
