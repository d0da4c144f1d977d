\set day random(0, 999)
\set sensor random(1, 20)
SELECT value FROM pgbench_readings WHERE day = :day AND sensor = :sensor;
