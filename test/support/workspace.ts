import { randomUUID } from 'node:crypto';
import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { databaseFolder } from '@dialometer/pipeline/workspace/layout';
import { openWorkspace, type Workspace } from '@dialometer/pipeline/workspace/workspace';
import pg from 'pg';
import { startReusedOwner } from './reused-owner.ts';
import { reusesProcesses } from './reused-processes.ts';

export type DatabaseKind = 'embedded' | 'server';

const serverUrl = process.env.TEST_DATABASE_URL;

/** For `describe.each`: the embedded database, and a server where TEST_DATABASE_URL names one. */
export const databaseKinds: DatabaseKind[] = serverUrl ? ['embedded', 'server'] : ['embedded'];

export interface TestWorkspace extends Workspace {
  readonly warnings: string[];
  /** Writes a file into the workspace's folder and returns its path. */
  write(name: string, content: string | Uint8Array): string;
}

/** A fresh workspace, or a copy of an embedded one that is at rest. Closing it removes its folder and its database. */
export async function testWorkspace(
  kind: DatabaseKind = 'embedded',
  original = process.env.TEST_BLANK_WORKSPACE,
): Promise<TestWorkspace> {
  const directory = mkdtempSync(join(tmpdir(), 'dialometer-test-'));
  const server = kind === 'server' ? await scratchDatabase() : undefined;
  if (!server && original) cpSync(original, directory, { recursive: true });
  if (!server && reusesProcesses) await startReusedOwner(databaseFolder(directory));
  const warnings: string[] = [];
  const reporter = { progress() {}, warn: (message: string) => void warnings.push(message) };
  const workspace = await openWorkspace({ directory, databaseUrl: server?.url, reporter });
  return {
    ...workspace,
    warnings,
    write(name, content) {
      writeFileSync(join(directory, name), content);
      return join(directory, name);
    },
    async close() {
      await workspace.close();
      await server?.drop();
      // A closed server's thread may still be finishing a step, which keeps the database open.
      await rm(directory, { recursive: true, force: true, maxRetries: 20 });
    },
  };
}

export async function scratchDatabase() {
  const name = `dialometer_test_${randomUUID().replaceAll('-', '')}`;
  await administer(`create database ${name}`);
  return { url: urlOfDatabase(name), drop: () => administer(`drop database ${name} with (force)`) };
}

export function urlOfDatabase(name: string): string {
  const url = new URL(serverUrl!);
  url.pathname = name;
  return url.href;
}

export async function administer(statement: string): Promise<void> {
  const client = new pg.Client(serverUrl);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
