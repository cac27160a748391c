import rules from '../../../schemas/rules.schema.json' with { type: 'json' };
import schema from '../../../schemas/settings.schema.json' with { type: 'json' };
import type { RuleSettings } from './rule-settings.ts';
import { schemaCheck } from './schema.ts';

export interface MaskingSettings {
  readonly builtIn?: boolean;
  readonly patterns?: Readonly<Record<string, string>>;
}

export interface Settings {
  readonly rules?: RuleSettings;
  readonly masking?: MaskingSettings;
  readonly ratingPage?: { readonly contact?: string; readonly returnUrl?: string };
  /** An IANA name, which says where days begin. UTC by default. */
  readonly timeZone?: string;
  /** Paths of modules, from the workspace's folder. */
  readonly extensions?: readonly string[];
}

export const checkSettings = schemaCheck<Settings>(
  schema,
  'Correct the settings. docs/commands.md describes each one.',
  { 'rules.schema.json': rules },
);
