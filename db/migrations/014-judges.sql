-- One version of an LLM judge. Nothing here says where to call it: that stays out of backups.
create table judges (
  id integer generated always as identity primary key,
  corpus_id integer not null references corpora on delete cascade,
  questionnaire_id integer not null references questionnaires,
  -- Counted within the corpus.
  version integer not null,
  -- Of all that decides its answers: the next four columns, the prompt and the examples.
  digest text not null,
  provider text not null,
  model text not null,
  guidance text,
  max_tokens integer,
  -- The optional parts of a request that the endpoint took.
  parameters text[],
  sample integer not null,
  concurrency integer not null,
  -- In dollars. Prices are for a million tokens, and a call under way counts at its highest cost.
  input_price double precision not null,
  output_price double precision not null,
  budget double precision,
  spent double precision not null default 0,
  -- Dialogs with higher ids came after its last complete run.
  last_dialog_id integer not null default 0,
  chosen_at timestamptz not null default now(),
  unique (corpus_id, digest)
);

-- Rated dialogs that a judge is shown, with people's answers as they were then.
create table judge_examples (
  dialog_id integer not null references dialogs on delete cascade,
  judge_id integer not null references judges on delete cascade,
  answers jsonb not null,
  primary key (dialog_id, judge_id)
);

create table judgements (
  dialog_id integer not null references dialogs on delete cascade,
  -- For a preference, side B. Each order of a pair is a judgement of its own.
  other_dialog_id integer references dialogs on delete cascade,
  judge_id integer not null references judges on delete cascade,
  -- A hash of the judge's digest and the text that it saw. Only its first judgement has a cost.
  request text collate "C" not null,
  outcome text not null check (outcome in ('answered', 'refused', 'overlong', 'invalid')),
  -- The valid ones, by the question's name: {answer, reason, expected, probabilities}.
  answers jsonb not null,
  input_tokens integer not null default 0,
  output_tokens integer not null default 0,
  cost double precision not null default 0,
  judged_at timestamptz not null default now()
);

create unique index on judgements (dialog_id, judge_id, coalesce(other_dialog_id, 0));
create index on judgements (other_dialog_id) where other_dialog_id is not null;
create index on judgements (request);

-- A process that is judging. It keeps moving the end on, so a killed one soon loses its claims.
create table judging_sessions (
  id integer generated always as identity primary key,
  expires_at timestamptz not null
);

create table judging_claims (
  request text collate "C" primary key,
  session_id integer not null references judging_sessions on delete cascade
);

-- Reserves a call's highest cost, unless its answer is known, on its way or beyond the budget.
create function claim_judgement(session integer, judge integer, dialog integer, other integer, asked text, reserve float8)
returns text language plpgsql as $$
begin
  perform pg_advisory_xact_lock(hashtext('judging'));
  if (select count(*) from dialogs where id in (dialog, other)) < num_nonnulls(dialog, other)
  then return 'done'; end if;
  insert into judgements (dialog_id, other_dialog_id, judge_id, request, outcome, answers)
  select dialog, other, judge, request, outcome, answers from judgements where request = asked limit 1
  on conflict do nothing;
  if exists (
    select from judgements
    where dialog_id = dialog and judge_id = judge and other_dialog_id is not distinct from other)
  then return 'done'; end if;

  if exists (
    select from judging_claims join judging_sessions on id = session_id
    where request = asked and expires_at > now())
  then return 'wait'; end if;

  update judges set spent = spent + reserve
  where id = judge and (budget is null or spent + reserve <= budget);
  if not found then
    -- Calls under way will give back most of what they have reserved.
    return case when exists (
      select from judging_claims join judging_sessions on id = session_id where expires_at > now()
    ) then 'wait' else 'over-budget' end;
  end if;
  insert into judging_claims values (asked, session)
  on conflict (request) do update set session_id = session;
  return 'claimed';
end $$;

-- Ends a claim, with or without a judgement, and puts its cost in place of its reserve.
create function settle_judgement(session integer, judge integer, dialog integer, other integer, asked text, reserve float8, result jsonb)
returns void language plpgsql as $$
begin
  perform pg_advisory_xact_lock(hashtext('judging'));
  insert into judgements (dialog_id, other_dialog_id, judge_id, request, outcome, answers, input_tokens, output_tokens, cost)
  select d.id, other, judge, asked, outcome, answers, "inputTokens", "outputTokens", cost
  from dialogs d, jsonb_to_record(result) as given (
    outcome text, answers jsonb, "inputTokens" integer, "outputTokens" integer, cost float8)
  where d.id = dialog and outcome is not null
    and (other is null or exists (select from dialogs where id = other))
  on conflict do nothing;
  update judges set spent = greatest(0, spent - reserve + (result ->> 'cost')::float8) where id = judge;
  delete from judging_claims where request = asked and session_id = session;
end $$;

-- `expected` weighs the options by their probabilities, where the endpoint gave them.
create view judge_answers as
select judge_id, dialog_id, other_dialog_id, key as question, number as value,
  case when number is null then value ->> 'answer' end as text,
  coalesce((value ->> 'expected')::float8, number) as expected, value ->> 'reason' as reason
from judgements, jsonb_each(answers), lateral (
  select case when jsonb_typeof(value -> 'answer') = 'number' then (value ->> 'answer')::float8 end
) as parsed (number);

-- Each judge with those of its questions that the corpus still asks in the same words. For each
-- question's name, the judge that was run last is current.
create view judged_questions as
select j.corpus_id, j.id as judge_id, question_id, q.name as question,
  j.id = first_value(j.id) over (partition by j.corpus_id, q.name order by chosen_at desc) as is_current
from judges j
join questionnaire_questions using (questionnaire_id)
join questions q on q.id = question_id
where (j.corpus_id, question_id) in (
  select corpus_id, question_id from corpus_questionnaires join questionnaire_questions using (questionnaire_id));

-- The outside scores that a model learns from: the imported ones, and the current judge's answers.
create view dialog_scores as
select dialog_id, name, value from outside_scores
union all
select dialog_id, 'judge:' || question, expected
from judge_answers a join judged_questions using (judge_id, question)
where is_current and expected is not null and not exists (
  select from outside_scores where dialog_id = a.dialog_id and name = 'judge:' || question);
