-- The formatter's style. A test flattens this file and expects to get it back.

SELECT c.name, sum(o.total) AS spent -- before tax
FROM customers c
JOIN orders o ON o.customer_id = c.id
WHERE o.placed_at >= now() - interval '30 days'
    AND o.state IN ('paid', 'shipped', 'delivered')
GROUP BY c.name;

BEGIN;
SELECT * FROM accounts WHERE id = 7 FOR UPDATE;
COMMIT;

WITH RECURSIVE tree AS (
    SELECT id, parent_id, 1 AS depth
    FROM categories
    WHERE parent_id IS NULL
    UNION ALL
    SELECT c.id, c.parent_id, t.depth + 1
    FROM categories c
    JOIN tree t ON c.parent_id = t.id
),
sizes AS (SELECT category_id, count(*) AS n FROM products GROUP BY 1)
SELECT
    t.id,
    CASE
        WHEN s.n > 100 THEN 'large'
        WHEN s.n > 10 THEN 'medium'
        ELSE 'small'
    END AS size,
    rank() OVER (PARTITION BY t.parent_id ORDER BY s.n DESC) AS position
FROM tree t
LEFT JOIN sizes s ON s.category_id = t.id
WHERE EXISTS (
    SELECT
    FROM promotions p
    WHERE p.category_id = t.id AND p.ends_at > now() AND p.is_public
)
ORDER BY t.depth, position
LIMIT 20;

INSERT INTO stock (warehouse_id, product_id, quantity)
VALUES
    (1, 1001, 5),
    (1, 1002, 12),
    (2, 1001, 0),
    (2, 1003, 250),
    (3, 1004, 75),
    (3, 1005, 1)
ON CONFLICT (warehouse_id, product_id)
DO UPDATE SET quantity = stock.quantity + excluded.quantity
RETURNING product_id;

UPDATE orders
SET state = 'late', updated_at = now()
WHERE id IN (
    10001, 10002, 10003, 10004, 10005, 10006, 10007, 10008, 10009, 10010, 10011,
    10012, 10013
);

MERGE INTO stock s
USING deliveries d ON d.product_id = s.product_id
WHEN MATCHED THEN UPDATE SET quantity = s.quantity + d.quantity
WHEN NOT MATCHED THEN
    INSERT (product_id, quantity) VALUES (d.product_id, d.quantity);

/* Tables */
CREATE TABLE orders (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    customer_id bigint NOT NULL REFERENCES customers (id) ON DELETE CASCADE,
    total numeric(12, 2) NOT NULL CHECK (total >= 0), -- in euros
    placed_at timestamp with time zone DEFAULT now()
);

ALTER TABLE ONLY orders
    ADD CONSTRAINT orders_customer_fk FOREIGN KEY (customer_id)
        REFERENCES customers (id) DEFERRABLE INITIALLY DEFERRED;

CREATE UNIQUE INDEX orders_open_idx
    ON orders USING btree (customer_id, placed_at DESC)
    INCLUDE (total)
    WHERE state = 'open';

CREATE VIEW big_spenders AS
SELECT customer_id, sum(total) AS spent
FROM orders
GROUP BY customer_id
HAVING sum(total) > 1000;

CREATE FUNCTION order_total(order_id bigint)
RETURNS numeric
LANGUAGE sql
STABLE
AS $$ SELECT total FROM orders WHERE id = order_id $$;

CREATE TRIGGER orders_touch
    BEFORE INSERT OR UPDATE ON orders
    FOR EACH ROW
    EXECUTE FUNCTION touch();

GRANT SELECT, INSERT ON orders TO shop;

CREATE TABLE readings (
    a int,
    b int,
    c int,
    d int,
    e int,
    f int
);

CREATE VIEW private_orders
    WITH (security_invoker = TRUE, security_barrier = TRUE) AS
SELECT *
FROM orders
WHERE total > 0;

WITH RECURSIVE walk AS (TABLE edges) SEARCH DEPTH FIRST BY source, target
    SET seq
SELECT
    sum(weight) OVER (
        ORDER BY day
        RANGE BETWEEN '1 month'::interval PRECEDING
            AND '1 month'::interval FOLLOWING
    )
FROM walk;
