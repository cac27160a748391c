-- Any platform may pay or not, so no constraint names one. A batch is paid if it has a currency.
alter table batches
  drop constraint batches_check1,
  add constraint batches_pay_check
    check (num_nulls(endpoint, currency, reward_cents, place_cents, budget_cents) in (0, 5)),
  -- The platform shows the form itself, so the batch's link leads nowhere.
  add column hosted_form boolean not null default false;

update batches set hosted_form = true
where id in (select batch_id from listings where hit_id is not null);

drop index batches_request_idx;
create unique index on batches (request) where currency is not null;

-- With fees. `committed_cents` is the most that the batch can come to without a further order.
create or replace view batch_costs as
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
where b.currency is not null;

-- Whom the marketplace is to recruit.
alter table batches add column recruitment jsonb not null default '{}';
update batches set recruitment = '{"approvalRate": 98}' where currency is not null;

-- What the platform last said. Null where it does not say.
alter table listings
  add column underpaying boolean,
  add column bonus_sent_at timestamptz;

comment on column submissions.keeps_place is
  'No longer written or read: Prolific documents that a rejected place is refilled.';

-- Null for a bonus that only the platform's books have.
alter table bonuses alter column reason drop not null;

-- Returning a submission is how a participant withdraws their data. Its ratings wait here, where no
-- label, score or export reads them, in case the return is undone and the work approved.
create table withdrawn_ratings (
  like ratings including all,
  foreign key (assignment_id) references assignments on delete cascade,
  foreign key (dialog_id) references dialogs on delete cascade
);

create view submitted_assignments as
select s.batch_id, s.listing_key, s.status, a.id as assignment_id
from submissions s
join batches b on b.id = s.batch_id
join assignments a on a.corpus_id = b.corpus_id and a.key = b.platform || ':' || s.id;

with withdrawn as (
  delete from ratings
  where assignment_id in (select assignment_id from submitted_assignments where status = 'returned')
  returning *)
insert into withdrawn_ratings select * from withdrawn;
