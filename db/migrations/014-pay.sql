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
