\set id random(1, 1000000)
\set note random(1, 1000000000000)
SELECT ROW(abalance, 'note :note') FROM pgbench_accounts WHERE aid = :id;
