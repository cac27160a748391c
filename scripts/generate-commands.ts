// Writes docs/commands.md from the commands' definitions and the settings' schemas.
// Usage: pnpm tsx scripts/generate-commands.ts

import { writeFileSync } from 'node:fs';
import { COMMAND_REFERENCE_FILE, commandReference } from './support/command-reference.ts';

writeFileSync(COMMAND_REFERENCE_FILE, commandReference());
