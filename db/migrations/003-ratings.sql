create table raters (
  id integer generated always as identity primary key,
  -- A platform's name, or 'import' for a rater whom only a file names.
  platform text not null,
  external_id text collate "C" not null check (external_id <> ''),
  unique (platform, external_id)
);

-- One rater's finished work on one HIT, or on one dialog of an imported file.
-- Evidence that is not known is null, never zero.
create table assignments (
  id integer generated always as identity primary key,
  corpus_id integer not null references corpora on delete cascade,
  questionnaire_id integer not null references questionnaires,
  -- Derived from the source, so that work which arrives twice is stored once.
  key text collate "C" not null,
  -- Null for an unknown rater: a different one each time.
  rater_id integer references raters,
  import_id integer references imports,
  platform_status text check (platform_status in ('submitted', 'approved', 'rejected')),
  approval_rate double precision check (approval_rate between 0 and 1),
  approval_count integer check (approval_count >= 0),
  work_seconds double precision check (work_seconds >= 0),
  -- The next four are known only for a form that we served.
  shown_dialog_ids integer[],
  invalid_answers integer check (invalid_answers >= 0),
  checks_shown integer,
  checks_failed integer check (checks_failed between 0 and checks_shown),
  submitted_at timestamptz,
  unique (corpus_id, key)
);

create index on assignments (rater_id) where rater_id is not null;

create table ratings (
  assignment_id integer not null references assignments on delete cascade,
  dialog_id integer not null references dialogs on delete cascade,
  question_id integer not null references questions,
  -- A numeric answer is in `value`, any other in `text`.
  value double precision,
  text text,
  -- The time spent on this dialog, or its share of the assignment's total.
  work_seconds double precision check (work_seconds >= 0),
  -- The import that brought it, which may be later than its assignment's. A foreign key would
  -- make every failed import scan this table.
  import_id integer,
  primary key (assignment_id, dialog_id, question_id),
  check ((value is null) <> (text is null))
);

create index on ratings (dialog_id);

-- The ratings of an unfinished import, each with what is known of its rater and assignment.
create table staged_ratings (
  import_id integer not null,
  position integer not null,
  file integer not null,
  line integer,
  key text collate "C" not null,
  platform text not null,
  rater text collate "C",
  platform_status text,
  approval_rate double precision,
  approval_count integer,
  total_seconds double precision,
  submitted_at double precision,
  dialog_id integer not null,
  -- The question's place in the questionnaire, from 1. It has no row before the import ends.
  question integer not null,
  value double precision,
  text text,
  work_seconds double precision
);

-- One validation or one training, so that every number can be traced.
create table runs (
  id integer generated always as identity primary key,
  kind text not null check (kind in ('validation', 'training')),
  corpus_id integer not null references corpora on delete cascade,
  questionnaire_id integer not null references questionnaires,
  settings jsonb not null,
  seed integer,
  inputs jsonb not null,
  result jsonb not null,
  created_at timestamptz not null default now()
);
