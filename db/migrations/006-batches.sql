-- One publication. Amounts are in cents, or pence.
create table batches (
  id integer generated always as identity primary key,
  corpus_id integer not null references corpora on delete cascade,
  questionnaire_id integer not null references questionnaires,
  -- Null once a batch that nobody began has been closed, and has given its dialogs back.
  draw_id integer references draws on delete set null,
  platform text not null,
  -- "publishing" lasts until the platform has confirmed every listing.
  state text not null check (state in ('publishing', 'open', 'closed')),
  -- The unguessable part of the link.
  token text collate "C" not null unique,
  name text,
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

create unique index on batches (request) where platform <> 'direct';

create table hits (
  id integer generated always as identity primary key,
  batch_id integer not null references batches on delete cascade,
  -- How many different raters are to do it.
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

-- What a paid platform shows to its raters: one HIT on MTurk, the whole batch on Prolific.
-- The row is the intent, and is written before the platform hears of it.
create table listings (
  -- Sent along, so that the listing can be found again after a crash.
  key text collate "C" primary key,
  batch_id integer not null references batches on delete cascade,
  hit_id integer unique references hits on delete cascade,
  -- The places that the user has agreed to pay for, and those that the platform has confirmed.
  ordered integer not null check (ordered > 0),
  offered integer not null default 0,
  -- Set before the first attempt to create it. From then on it may exist.
  sent boolean not null default false,
  remote_id text,
  -- Stopped, with nobody working and everything collected.
  ended boolean not null default false
);

create index on listings (batch_id);

-- The platform's record of one rater's attempt, as last seen. Its work, if any, is the assignment
-- with the key "<platform>:<id>".
create table submissions (
  batch_id integer not null references batches on delete cascade,
  id text collate "C" not null,
  listing_key text collate "C" not null references listings on delete cascade,
  rater text collate "C" not null,
  status text not null check (status in
    ('working', 'submitted', 'approved', 'rejected', 'returned', 'timed-out', 'unknown')),
  return_requested boolean not null,
  -- It was rejected, and the platform has been seen to give its place to nobody else.
  keeps_place boolean not null default false,
  seconds double precision,
  -- The completion code that the rater entered.
  code text,
  -- What the user decided. Only `status` says whether it took effect.
  decision jsonb,
  -- Its place had gone to someone else, so paying for it buys one more.
  extra_place boolean not null default false,
  primary key (batch_id, id)
);

create index on submissions (listing_key);

create table bonuses (
  -- Sent along where the platform takes a request token.
  key text collate "C" primary key,
  batch_id integer not null,
  submission_id text collate "C" not null,
  rater text collate "C" not null,
  reason text not null,
  cents integer not null check (cents > 0),
  -- With the platform's fee.
  cost_cents integer not null check (cost_cents >= cents),
  -- "sent" means that the outcome is unknown.
  state text not null check (state in ('planned', 'sent', 'paid', 'refused')),
  attempts integer not null default 0,
  sent_at timestamptz,
  -- It has arrived once the submission shows this many bonuses of its amount.
  ordinal integer,
  unique (batch_id, rater, reason),
  foreign key (batch_id, submission_id) references submissions on delete cascade
);

-- With fees. `committed_cents` is the most that the batch can come to without a further order.
create view batch_costs as
select b.id as batch_id,
  (b.place_cents * places.paid + extras.paid)::bigint as spent_cents,
  (b.place_cents * places.committed + extras.committed)::bigint as committed_cents
from batches b, lateral (
  select coalesce(sum(s.paid), 0) as paid,
    coalesce(sum(greatest(s.owed, case when not l.ended then l.ordered + s.extra end)), 0)
      as committed
  from listings l, lateral (
    select count(*) filter (where status = 'approved') as paid,
      count(*) filter (
        where status in ('working', 'submitted', 'approved') or decision ->> 'action' = 'pay'
      ) as owed,
      count(*) filter (where extra_place) as extra
    from submissions where listing_key = l.key
  ) s
  where l.batch_id = b.id
) places, lateral (
  select coalesce(sum(cost_cents) filter (where state = 'paid'), 0) as paid,
    coalesce(sum(cost_cents) filter (where state <> 'refused'), 0) as committed
  from bonuses where batch_id = b.id
) extras
where b.platform <> 'direct';
