-- One publication. Amounts are in cents, or pence.
create table batches (
  id integer generated always as identity primary key,
  corpus_id integer not null references corpora on delete cascade,
  questionnaire_id integer not null references questionnaires,
  draw_id integer not null references draws on delete cascade,
  platform text not null check (platform in ('direct', 'prolific', 'mturk')),
  -- "publishing" lasts until the platform has confirmed every listing.
  state text not null check (state in ('publishing', 'open', 'closed')),
  -- The unguessable part of the link.
  token text collate "C" not null unique,
  -- A digest of what was asked for, which tells a repeated command from a new one.
  request text not null,
  raters_per_dialog integer not null check (raters_per_dialog > 0),
  -- For one HIT: how long it should take, and how long a rater may hold it.
  estimated_seconds integer not null check (estimated_seconds > 0),
  allowed_seconds integer not null check (allowed_seconds > 0),
  -- Where raters reach `serve`, without a trailing slash.
  public_url text not null,
  invited_only boolean not null default false,
  -- The query parameter in which a panel names its participant.
  participant_param text,
  completion_code text,
  completion_url text,
  -- The rest is null on a platform that does not pay.
  endpoint text,
  currency text,
  reward_cents integer check (reward_cents > 0),
  -- The reward with the platform's fee.
  place_cents integer check (place_cents >= reward_cents),
  budget_cents integer check (budget_cents >= 0),
  created_at timestamptz not null default now(),
  check (num_nulls(endpoint, currency, reward_cents, place_cents, budget_cents)
    = case platform when 'direct' then 5 else 0 end)
);

create table hits (
  id integer generated always as identity primary key,
  batch_id integer not null references batches on delete cascade,
  -- How many different raters are to do it. Only a top-up changes this.
  places integer not null check (places > 0)
);

create index on hits (batch_id);

-- A HIT's dialogs. Apart from gold ones, a dialog is in only one HIT of a batch.
create table hit_dialogs (
  hit_id integer not null references hits on delete cascade,
  position integer not null check (position >= 0),
  dialog_id integer not null references dialogs on delete cascade,
  gold boolean not null,
  -- An instructed attention check is shown among this dialog's questions.
  attention_check boolean not null,
  primary key (hit_id, position),
  unique (hit_id, dialog_id)
);

create index on hit_dialogs (dialog_id);

create table hit_assignments (
  assignment_id integer primary key references assignments on delete cascade,
  hit_id integer not null references hits on delete cascade
);

create index on hit_assignments (hit_id);
