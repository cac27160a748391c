import type { MaskingSettings } from '@dialometer/core/settings';
import { createMasker } from './masker.ts';
import { lonePassage } from './passages.ts';

/** A UUID or a hash, perhaps after a prefix such as "conv_". No phone or card number looks so. */
const OPAQUE = /^[a-z_-]{0,20}(?=[\da-f-]*\d[a-f])[\da-f-]{16,}$/i;
/** Such as "chatcmpl-9xKq…", which would pass for a secret. */
const MIXED_CASE = /^(?=[\w-]{24,64}$)(?=.*[A-Z]\d*[a-z]\d*[A-Z])/;

/**
 * For the ids of dialogs. Some logs name a call after the caller's number, but the runs of digits
 * in a random id hide nothing, and a reader needs them to find the dialog.
 */
export function idMasker(settings: MaskingSettings = {}): (id: string) => string {
  const [all, own] = [createMasker(settings), createMasker({ ...settings, builtIn: false })];
  return (id) => {
    const isRandom = OPAQUE.test(id) || MIXED_CASE.test(id);
    return (isRandom ? own : all).mask([lonePassage(id)])[0]?.text ?? '';
  };
}
