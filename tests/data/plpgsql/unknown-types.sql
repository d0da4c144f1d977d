CREATE FUNCTION app.ship(o app.orders, n app.orders.id%TYPE, OUT s app.state, VARIADIC tags text[])
RETURNS app.state LANGUAGE plpgsql AS $$
DECLARE
  line app.lines%ROWTYPE;
  moods mood[];
  ids app.orders.id%TYPE[];
  m mood;
BEGIN
  line.quantity := 1;
  o.total := 2;
  SELECT state, mood, id INTO s, m, n FROM app.orders;
END
$$;
