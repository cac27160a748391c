-- How a batch gains further dialogs. Null where it has them all from the start.
alter table batches add column schedule jsonb;

-- One draw of a batch with a schedule. The key keeps two commands from opening the same round.
create table rounds (
  batch_id integer not null references batches on delete cascade,
  number integer not null check (number > 0),
  draw_id integer references draws on delete set null,
  opened_at timestamptz not null default now(),
  -- For a daily batch: the ISO date of its dialogs, and whether its time to be rated is over.
  day text collate "C",
  lapsed boolean not null default false,
  -- For a batch that stops once it is decided: what the sample showed at the end of this round,
  verdict text check (verdict in ('better', 'worse', 'within-margin', 'undecided')),
  -- whether that ended the batch,
  final boolean not null default false,
  -- and the budget that the next round was found to need, if the batch had less.
  needed_cents integer,
  primary key (batch_id, number)
);

alter table hits add column round integer not null default 1;

-- Scores were computed while the batch was partly rated, so they may be why it was closed.
alter table batches add column scored_while_open boolean not null default false;
