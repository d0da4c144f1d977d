CREATE FUNCTION pages(size int DEFAULT 20) RETURNS TABLE (id int) AS $$
DECLARE
  recent SCROLL CURSOR (low int, high int) FOR SELECT * FROM posts WHERE n BETWEEN low AND high;
  open_one refcursor;
BEGIN
  OPEN recent(high := size, low := 1);
  FETCH RELATIVE size - 1 FROM recent INTO id;
  MOVE LAST IN recent;
  CLOSE recent;
  FOR post IN recent(1, 2) LOOP RETURN NEXT; END LOOP;
  OPEN open_one FOR EXECUTE format('TABLE %I', 't') USING size;
  FOR id IN EXECUTE 'SELECT 1' LOOP END LOOP;
  EXECUTE 'SELECT $1' INTO id USING size + 1;
  RETURN QUERY SELECT n FROM posts;
  RETURN QUERY EXECUTE 'SELECT 2';
END
$$ LANGUAGE plpgsql;
