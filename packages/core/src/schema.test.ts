import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { packageRoot } from './installation.ts';
import { checkSettings } from './settings.ts';

const folder = join(packageRoot, 'schemas');

test.each(readdirSync(folder).filter((name) => name.endsWith('.json')))(
  '%s is a valid JSON Schema',
  (name) => {
    expect(new Ajv().validateSchema(JSON.parse(readFileSync(join(folder, name), 'utf8')))).toBe(
      true,
    );
  },
);

test('an error in the settings names the field, also in a schema that is referred to', () => {
  expect(() => checkSettings({ rules: { workTime: { minSeconds: 'ten' } } })).toThrow(
    'rules.workTime.minSeconds must be number',
  );
  expect(() => checkSettings({ maskign: {} })).toThrow('maskign is not a known field');
});
