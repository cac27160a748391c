create table corpora (
  id integer generated always as identity primary key,
  name text not null unique check (name <> ''),
  created_at timestamptz not null default now()
);

-- One run of an import command. Its rows are staged in short transactions and become visible
-- with the last one, which sets finished_at.
create table imports (
  id integer generated always as identity primary key,
  files text[] not null,
  touched_at timestamptz not null default now(),
  finished_at timestamptz
);

-- The bulky part of a dialog. It is written once, while staging, and keeps `dialogs` narrow.
create table transcripts (
  id integer generated always as identity primary key,
  turns json not null
);

create table dialogs (
  id integer primary key references transcripts on delete cascade,
  corpus_id integer not null references corpora,
  -- The id that the user's log gives it.
  external_id text collate "C" not null,
  system text not null,
  user_id text,
  meta jsonb,
  task_success boolean,
  turn_count integer not null check (turn_count >= 0),
  -- Tells a repeated import from an id that comes back with other content.
  digest bytea not null,
  unique (corpus_id, external_id)
);

-- The rows of `dialogs` that an unfinished import will add. Nothing reads them but that import,
-- so they go without keys and indexes.
create table staged_dialogs (
  import_id integer not null,
  id integer not null,
  -- Where it was read: an index into imports.files, from 0.
  file integer not null,
  line integer,
  external_id text collate "C" not null,
  system text not null,
  user_id text,
  meta jsonb,
  task_success boolean,
  turn_count integer not null,
  digest bytea not null
);
