// Writes the store's table types from the migrations. It needs no server.
// Usage: pnpm tsx scripts/generate-tables.ts

import { writeFileSync } from 'node:fs';
import { TABLE_TYPES_FILE, tableTypes } from './support/table-types.ts';

writeFileSync(TABLE_TYPES_FILE, await tableTypes());
