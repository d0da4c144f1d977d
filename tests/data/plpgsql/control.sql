CREATE FUNCTION settle(wanted int, OUT total numeric, OUT note text) LANGUAGE plpgsql AS $$
<<main>>
DECLARE
  step CONSTANT int NOT NULL := 2;
  first ALIAS FOR $1;
  ids bigint[] DEFAULT ARRAY[1, 2];
  price orders.price%TYPE;
  item record;
BEGIN
  total := 0;
  IF wanted < 0 THEN
    RAISE EXCEPTION 'bad: %', wanted USING HINT = 'é' || hint();
  ELSIF wanted = 0 THEN
    RETURN;
  ELSE
    ASSERT wanted < 99, 'too many';
  END IF;
  CASE wanted WHEN 1, 2 THEN NULL; ELSE note := 'many'; END CASE;
  FOR i IN REVERSE 10..1 BY step LOOP
    CONTINUE WHEN i = 4;
    EXIT main WHEN total > 100;
  END LOOP;
  FOR item IN SELECT * FROM orders WHERE id = ANY (ids) LOOP
    main.item.price := item.price * 2;
  END LOOP;
  FOREACH price SLICE 1 IN ARRAY ids LOOP ids[1] = 3; END LOOP;
  WHILE total < 3 LOOP PERFORM pg_sleep(1); END LOOP;
  SELECT sum(amount), max(label) INTO STRICT total, note FROM payments;
EXCEPTION
  WHEN division_by_zero OR SQLSTATE '22003' THEN
    GET STACKED DIAGNOSTICS note = MESSAGE_TEXT;
  WHEN others THEN RAISE;
END main
$$;
