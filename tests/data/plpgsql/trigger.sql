CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'UPDATE' THEN NEW.changed_at := now(); END IF;
  RETURN NEW;
END
$$;
