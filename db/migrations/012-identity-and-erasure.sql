-- Release 0.1.0 may have read a dialog's log otherwise than today's readers do.
alter table dialogs add column from_first_release boolean not null default true;
alter table dialogs alter column from_first_release set default false;

-- A dialog that grows gets a new row. If people have seen the shorter text, its row stays for the
-- sake of their ratings and pay. It is then in no corpus, and outgrown_dialogs says where it was.
alter table dialogs alter column corpus_id drop not null;

create table outgrown_dialogs (
  dialog_id integer primary key references dialogs on delete cascade,
  corpus_id integer not null references corpora,
  external_id text collate "C" not null
);

create index on outgrown_dialogs (corpus_id, external_id);

-- Further ids that a log gives a dialog or its end user. They are never shown.
create table aliases (
  corpus_id integer not null references corpora on delete cascade,
  kind text not null check (kind in ('dialog', 'user')),
  alias text collate "C" not null,
  external_id text collate "C" not null,
  primary key (corpus_id, kind, alias, external_id)
);

-- How a dialog whose log gives no id is known again. It has a row for each length that it has had.
create table unnamed_dialogs (
  corpus_id integer not null references corpora on delete cascade,
  external_id text collate "C" not null,
  -- Hashes of 52 bits: of all that it holds, and of its turns, which a longer version starts with.
  content double precision not null,
  words double precision not null,
  -- The import and the file that brought it.
  source text not null,
  position integer generated always as identity primary key
);

alter table staged_dialogs
  -- As [{kind, alias}].
  add column aliases jsonb,
  add column is_excerpt boolean not null default false;

-- Dialogs that come back are compared with the stored ones a page at a time.
create index on staged_dialogs (id);

-- An index into imports.files. It tells the files of unknown raters apart.
alter table assignments add column import_file integer;

alter table staged_ratings add column hand_picked boolean;

-- Salted hashes of the end users who were erased and of their dialogs, which imports leave out.
create table erasures (
  digest text collate "C" primary key,
  salt text not null,
  erased_at timestamptz not null default now()
);

-- Without these, deleting raters reads each table once for every rater.
create index on rater_qualities (rater_id);
create index on rater_overrides (rater_id);

-- An import stores features with the transcript, before the dialog has its row. A foreign key's
-- check of each would take twice as long as storing it, so other writers lock the transcripts.
alter table features drop constraint features_dialog_id_fkey;

create function remove_features() returns trigger language plpgsql as $$
begin
  -- Planned anew each time, since one row goes as well as a million.
  execute 'delete from features using removed where dialog_id = removed.id';
  return null;
end $$;

create trigger remove_features after delete on transcripts referencing old table as removed
for each statement execute function remove_features();
