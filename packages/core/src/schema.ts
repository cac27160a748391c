import { Ajv, type ErrorObject, type SchemaObject, type ValidateFunction } from 'ajv';
import { invalid, type Place } from './error.ts';

/**
 * Returns a function that passes a valid value through and otherwise names the field at fault.
 * The schema is compiled on first use, so commands pay only for the schemas they need.
 */
export function schemaCheck<Value>(
  schema: SchemaObject,
  remedy: string,
  referenced: Record<string, SchemaObject> = {},
): (value: unknown, place?: Place) => Value {
  let validate: ValidateFunction<Value> | undefined;
  return (value, place) => {
    validate ??= compile<Value>(schema, referenced);
    if (validate(value)) return value;
    const [first] = validate.errors as [ErrorObject];
    throw invalid(describe(first), remedy, place);
  };
}

function compile<Value>(schema: SchemaObject, schemas: Record<string, SchemaObject>) {
  // The tests check our schemas against the meta-schema; doing so here would cost every start.
  const options = { allowUnionTypes: true, discriminator: true, validateSchema: false, schemas };
  return new Ajv(options).compile<Value>(schema);
}

function describe({ keyword, instancePath, params, message }: ErrorObject): string {
  const field = fieldName(instancePath);
  const inner = (name: string) => (field ? `${field}.${name}` : name);
  switch (keyword) {
    case 'required':
      return `${inner(params.missingProperty)} is missing`;
    case 'additionalProperties':
      return `${inner(params.additionalProperty)} is not a known field`;
    case 'enum':
      return `${field} must be one of ${params.allowedValues.join(', ')}`;
    default:
      return `${field || 'the value'} ${message}`;
  }
}

/** "/turns/3/text" becomes "turns[3].text". */
function fieldName(pointer: string): string {
  return pointer
    .replace(/\/(\d+)(?=\/|$)/g, '[$1]')
    .replaceAll('/', '.')
    .replace(/^\./, '');
}
