DROP TABLE IF EXISTS items, orders, products, customers;
DROP TYPE IF EXISTS order_status;
CREATE TYPE order_status AS ENUM ('new', 'paid', 'shipped', 'done', 'cancelled');
CREATE TABLE customers (id serial PRIMARY KEY, email varchar(80) NOT NULL UNIQUE, name text);
CREATE TABLE products (
    id serial PRIMARY KEY,
    title text NOT NULL,
    price numeric(8, 2) NOT NULL,
    stock int NOT NULL
);
CREATE TABLE orders (
    id serial PRIMARY KEY,
    customer_id int NOT NULL REFERENCES customers,
    status order_status NOT NULL,
    placed_at timestamptz NOT NULL,
    note text
);
CREATE TABLE items (
    id serial PRIMARY KEY,
    order_id int NOT NULL REFERENCES orders,
    product_id int NOT NULL REFERENCES products,
    quantity int NOT NULL,
    price numeric(8, 2) NOT NULL
);
CREATE INDEX ON orders (customer_id);
CREATE INDEX ON items (order_id);

INSERT INTO customers (email, name)
SELECT 'c' || n || '@example.com', 'Customer ' || n FROM generate_series(1, 10000) n;
INSERT INTO products (title, price, stock)
SELECT 'Product ' || n, 1 + n % 9000 / 100.0, 1000 FROM generate_series(1, 20000) n;
INSERT INTO orders (customer_id, status, placed_at)
SELECT 1 + n % 10000, (enum_range(NULL::order_status))[1 + n / 10000 % 5], now() - n * interval '1 min'
FROM generate_series(1, 50000) n;
INSERT INTO items (order_id, product_id, quantity, price)
SELECT 1 + n % 50000, 1 + n % 20000, 1 + n % 3, 9.5 FROM generate_series(1, 150000) n;
ANALYZE;
