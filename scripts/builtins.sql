-- Lists what the rules need to know about built-in functions and types. Run it on the newest supported server:
--   psql -XAtf scripts/builtins.sql > src/param/builtins.txt
-- Flags: a = some argument is "any"; t = also a type name; v = never folded to a constant; s = returns a set;
-- g = aggregate or window function.
SELECT rtrim(proname || ' ' || concat(
    CASE WHEN bool_or('"any"'::regtype = ANY (proargtypes)) THEN 'a' END,
    CASE WHEN EXISTS (SELECT FROM pg_type WHERE typname = proname AND typnamespace = 'pg_catalog'::regnamespace) THEN 't' END,
    CASE WHEN bool_and(provolatile = 'v' OR proretset OR prokind <> 'f' OR provolatile = 's' AND pronargs = 0) THEN 'v' END,
    CASE WHEN bool_or(proretset) THEN 's' END,
    CASE WHEN bool_or(prokind <> 'f') THEN 'g' END))
FROM pg_proc p
WHERE pronamespace = 'pg_catalog'::regnamespace
GROUP BY proname
-- Leave out what only operators, aggregates, indexes and type input and output call.
HAVING bool_or(NOT coalesce(obj_description(p.oid, 'pg_proc'), '')
                   ~ '^(implementation of|I/O|aggregate .* function|less-equal-greater|hash$|deprecated|\(internal\))'
               AND NOT 'internal'::regtype = ANY (proargtypes::oid[] || prorettype))
ORDER BY proname COLLATE "C";

-- The base, range and multirange types, each after "::".
SELECT '::' || typname
FROM pg_type
WHERE typnamespace = 'pg_catalog'::regnamespace AND typtype IN ('b', 'r', 'm') AND typname !~ '^(_|pg_)' OR typname = 'pg_lsn'
ORDER BY typname COLLATE "C";
