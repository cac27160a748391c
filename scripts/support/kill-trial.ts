// The world in which check-kills.ts runs commands: a workspace, its database, and stand-ins
// for Prolific and a judge. It can be saved and put back, so that every kill starts from the same state.

import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { query } from '@dialometer/pipeline/query';
import { scoreSystems } from '@dialometer/pipeline/scores/score-systems';
import { openWorkspace, type Workspace } from '@dialometer/pipeline/workspace/workspace';
import type { JudgeStandIn } from '@dialometer/sandbox/judge/stand-in';
import type { ProlificStandIn } from '@dialometer/sandbox/prolific/stand-in';
import { booksOf } from '../../test/support/campaign.ts';
import { reportRows } from '../../test/support/report-rows.ts';
import { administer, urlOfDatabase } from '../../test/support/workspace.ts';

/** A rolled-back transaction uses up serial numbers, and the clock goes on. */
const INCIDENTAL_COLUMNS = /_at$|^(run|batch|assignment|work_seconds)$/;
/** The reasons for excluding live work quote its times. */
const INCIDENTAL_AFTER_LIVE_WORK = new RegExp(`${INCIDENTAL_COLUMNS.source}|^reasons$`);
const CLOCK_TIME = /\d\d:\d\d(:[\d.]+)?/g;

export class Trial {
  readonly directory: string;
  readonly databaseUrl: string | undefined;
  readonly #accounts = new Map<string, object>();

  constructor(
    private readonly scratch: string,
    readonly standIn: ProlificStandIn,
    readonly judge: JudgeStandIn,
    onServer: boolean,
  ) {
    this.directory = join(scratch, 'trial');
    this.databaseUrl = onServer ? urlOfDatabase(databaseOf('trial')) : undefined;
  }

  async create(): Promise<void> {
    mkdirSync(this.directory);
    if (this.databaseUrl) await administer(`create database ${databaseOf('trial')}`);
  }

  async save(name: string): Promise<void> {
    await this.#copy('trial', name);
    this.#accounts.set(name, structuredClone({ ...this.standIn.account }));
  }

  async putBack(name: string): Promise<void> {
    await this.#copy(name, 'trial');
    Object.assign(this.standIn.account, structuredClone(this.#accounts.get(name)));
  }

  async discard(): Promise<void> {
    for (const name of ['trial', ...this.#accounts.keys()]) await this.#remove(name);
  }

  async inWorkspace<Result>(use: (workspace: Workspace) => Promise<Result>): Promise<Result> {
    const workspace = await openWorkspace(this);
    return use(workspace).finally(workspace.close);
  }

  /** A digest of each thing that a user could look at: views, files, and the platform's books. */
  async state(incidental = INCIDENTAL_COLUMNS): Promise<Record<string, string>> {
    const stored = await this.inWorkspace(async (workspace) => ({
      ...(await reportRows(workspace, incidental)),
      invitations: (await query(workspace, 'select name from invitations order by 1')).rows,
    }));
    const parts = { ...stored, ...this.#files(), books: booksOf(this.standIn) };
    return Object.fromEntries(
      Object.entries(parts).map(([name, part]) => [
        name,
        createHash('sha256').update(JSON.stringify(part)).digest('hex'),
      ]),
    );
  }

  /** The state with nothing stale, and without the list of earlier models. */
  async refreshedState(): Promise<Record<string, string>> {
    await this.inWorkspace(scoreSystems);
    const { model_runs: _, ...state } = await this.state(INCIDENTAL_AFTER_LIVE_WORK);
    return state;
  }

  #files(): Record<string, string> {
    const files = readdirSync(this.directory, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name))
      .filter((file) => !file.includes('/database/data') && !file.endsWith('/database/lock'));
    return Object.fromEntries(
      files.map((file) => [
        relative(this.directory, file),
        readFileSync(file, 'latin1').replace(CLOCK_TIME, ''),
      ]),
    );
  }

  async #copy(from: string, to: string): Promise<void> {
    await this.#remove(to);
    cpSync(join(this.scratch, from), join(this.scratch, to), { recursive: true });
    if (!this.databaseUrl) return;
    await administer(`create database ${databaseOf(to)} template ${databaseOf(from)}`);
  }

  async #remove(name: string): Promise<void> {
    rmSync(join(this.scratch, name), { recursive: true, force: true });
    if (!this.databaseUrl) return;
    await administer(`drop database if exists ${databaseOf(name)} with (force)`);
  }
}

function databaseOf(copy: string): string {
  return `dialometer_kills_${process.pid}_${copy}`;
}
