-- The tables of `skewed`, `partitions` and `enum`. Eight tenants own nearly all events, and a hundred small ones own the newest.
CREATE TABLE pgbench_events (id int PRIMARY KEY, tenant int NOT NULL);
INSERT INTO pgbench_events SELECT id, CASE WHEN id > 299000 THEN 100 + id % 100 ELSE id % 8 END FROM generate_series(1, 300000) id;
CREATE INDEX ON pgbench_events (tenant);
CREATE TABLE pgbench_readings (day int, sensor int, value int, PRIMARY KEY (day, sensor)) PARTITION BY LIST (day);
SELECT format('CREATE TABLE pgbench_readings_%s PARTITION OF pgbench_readings FOR VALUES IN (%s)', day, day) FROM generate_series(0, 999) day \gexec
INSERT INTO pgbench_readings SELECT day, sensor, day + sensor FROM generate_series(0, 999) day, generate_series(1, 20) sensor;
CREATE TYPE pgbench_state AS ENUM ('open', 'closed');
CREATE TABLE pgbench_tickets (account int, state pgbench_state);
VACUUM ANALYZE;
