-- The files in this folder run in order after every migration, so each must be safe to repeat.
create schema if not exists reports;
comment on schema reports is 'The supported SQL interface of Dialometer. Tables may change between releases; these views do not.';
