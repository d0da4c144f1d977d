\set id random(1, 1000000)
\set name random(1, 1000000000000)
SELECT abalance AS c_:name FROM pgbench_accounts WHERE aid = :id;
