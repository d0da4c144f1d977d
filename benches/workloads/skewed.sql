\set tenant random(100, 199)
SELECT id FROM pgbench_events WHERE tenant = :tenant ORDER BY id LIMIT 1;
