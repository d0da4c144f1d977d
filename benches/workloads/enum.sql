\set id random(1, 1000000)
BEGIN;
INSERT INTO pgbench_tickets (account, state) VALUES (:id, 'open');
COMMIT;
